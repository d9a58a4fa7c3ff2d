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

/**
 * Within one document, Playwright takes any change of history for the end of a move, even the page's saving of its scroll position.
 * This makes the method wait until the page has drawn its new address, or has been replaced.
 */
function waitForArrival(page, method) {
	const move = page[method].bind(page);
	page[method] = async (...args) => {
		await page.evaluate(() => {
			globalThis.isLeaving = true;
			addEventListener('popstate', () => { globalThis.isLeaving = false; }, { once: true });
		});
		await move(...args);
		await page.waitForFunction(() => !globalThis.isLeaving);
	};
}

/** A new tab. Its `faults` collect script errors, policy violations and requests for anything else. */
export async function newTab(browser) {
	const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
	const faults = [], load = page.goto.bind(page);
	page.on('pageerror', error => faults.push(error.stack));
	page.on('console', message => message.type() === 'error' && faults.push(message.text()));
	page.on('request', request => request.isNavigationRequest() || faults.push(request.url()));
	for (const method of ['goto', 'goBack', 'goForward'])
		waitForArrival(page, method);
	return Object.assign(page, { faults, show: file => load(pathToFileURL(file).href) });
}
