// usage: bench.js FOLDER RECORDING
// Measures the recording's page: its size, the time to open it, and the time to answer each click.
import { execFileSync } from 'node:child_process';
import { mkdirSync, statSync } from 'node:fs';
import { launch, newTab } from './browser.js';

const ROUNDS = 3;
/** Between clicks, as a reader leaves; the page works ahead in that time. */
const PAUSE_MS = 500;
const CLICKS = [
	['table of lines', '#table-Lines'],
	['table of functions', '#table-Functions'],
	['sort', 'th:nth-child(2) button'],
	['sort again', 'th:nth-child(1) button'],
	['unfold libraries', '#folding'],
	['zoom the flame graph', '.flame a'],
	['hottest function', 'tbody a'],
	['open a call', '.call'],
	['unfold', '.fold'],
	['assembly', '.title a:last-child'],
	['range, in assembly', '#range-to'],
	['overview', '#tabs a'],
	['range, in the overview', '#range-to'],
	['pick a thread', '.pick'],
	['your lines', '#table-Your-lines'],
	['clear the selection', '#clear'],
];

/** Runs in the page: milliseconds from a click until the next frame has been drawn. */
async function timeClick(selector) {
	const target = document.querySelector(selector), start = performance.now();
	if (!target)
		return NaN;
	const navigates = target.closest('#timeline') || (target.href && target.href !== location.href);
	const drawn = navigates && new Promise(done => addEventListener('popstate', done, { once: true }));
	if (target.role === 'slider')
		target.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowLeft' }));
	else
		target.click();
	await drawn;
	await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
	return performance.now() - start;
}

/** Runs in the page: milliseconds from the start of navigation until a frame has been drawn. */
function timeOpening() {
	return new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
}

async function round(browser, file) {
	const page = await newTab(browser);
	await page.show(file);
	const times = [await page.evaluate(timeOpening)];
	for (const [, selector] of CLICKS) {
		await page.waitForTimeout(PAUSE_MS);
		times.push(await page.evaluate(timeClick, selector));
	}
	if (page.faults.length)
		throw new Error(page.faults.join('\n'));
	await page.close();
	return times;
}

function report(name, value, limit, unit) {
	const verdict = Number.isNaN(value) ? 'not on this page' : value <= limit ? 'ok' : 'OVER';
	console.log(`${name.padEnd(28)}${value.toFixed(1).padStart(8)} ${unit}  limit ${limit} ${unit}  ${verdict}`);
	if (value > limit)
		process.exitCode = 1;
}

const [folder, recording] = process.argv.slice(2);
if (!recording) {
	console.error('bench-page: no recording; run make bench-page RECORDING=FILE');
	process.exit(2);
}
const file = `${folder}/page.html`;
mkdirSync(folder, { recursive: true });
execFileSync('bash', ['-c', 'hotlines --format html "$1" >"$2"', 'bash', recording, file],
	{ stdio: 'inherit', env: { ...process.env, PATH: `${process.env.HOTLINES_BIN}:${process.env.PATH}` } });

const browser = await launch(), rounds = [];
while (rounds.length < ROUNDS)
	rounds.push(await round(browser, file));
await browser.close();

const median = index => rounds.map(times => times[index]).sort((a, b) => a - b)[ROUNDS >> 1];
console.log(`Times are medians of ${ROUNDS} rounds, each in a new tab, with ${PAUSE_MS} ms between clicks.`);
report('size', statSync(file).size / 1e6, 10, 'MB');
report('open', median(0), 1000, 'ms');
CLICKS.forEach(([name], index) => report(`click: ${name}`, median(index + 1), 100, 'ms'));
