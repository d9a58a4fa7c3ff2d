// Opens pages in the Chromium on PATH.
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

export function onPath(program) {
	return execFileSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).trim();
}

export function launch() {
	return chromium.launch({ executablePath: onPath('chromium') });
}

/** A new tab. Its `faults` collect script errors, policy violations and requests for anything else. */
export async function newTab(browser) {
	const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
	const faults = [];
	page.on('pageerror', error => faults.push(error.stack));
	page.on('console', message => message.type() === 'error' && faults.push(message.text()));
	page.on('request', request => request.isNavigationRequest() || faults.push(request.url()));
	return Object.assign(page, { faults, show: file => page.goto(pathToFileURL(file).href) });
}
