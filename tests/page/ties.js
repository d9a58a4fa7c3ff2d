// usage: ties.js STREAM FUNCTIONS
// In that many of the hottest functions: adds up each line's instructions, follows each line to them and back, and follows each origin link.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { Code } from '../../tools/tohtml/page/code.js';
import { listFunction } from '../../tools/tohtml/page/listing.js';
import { Model } from '../../tools/tohtml/page/model.js';
import { currentScene } from '../../tools/tohtml/page/scene.js';
import { sampledCode, tieToLines } from '../../tools/tohtml/page/ties.js';
import { tally } from '../../tools/tohtml/page/costs.js';
import { launch, newTab } from './browser.js';

const [stream, count] = process.argv.slice(2);
writeFileSync('page.html', execFileSync('tohtml', [stream], { maxBuffer: 1 << 28 }));
globalThis.location = { hash: '' };
const model = new Model(JSON.parse(/<script[^>]* id="data"[^>]*>(.*?)<\/script>/s.exec(readFileSync('page.html', 'utf8'))[1]));
const machine = new Code(model), scene = currentScene(model, () => machine);
const hottest = [...tally(model, scene, model.tree.keys(frame => frame.func.id))]
	.sort(([, a], [, b]) => b.self + b.inlined - a.self - a.inlined).slice(0, Number(count)).map(([id]) => model.funcs[id]);

/** Returns the ids of the lines with self cost, but for those that a copy without instructions shares. agree.js holds the lines' costs to periodagg's. */
function checkSums(listing) {
	const { copies } = sampledCode(machine, listing), sums = listing.rows.map(() => 0);
	const costs = tally(model, listing.kept, model.tree.keys(frame => frame.insn));
	assert.equal(copies.reduce((sum, { period }) => sum + period, 0), listing.kept.period, `the copies of ${listing.func.plain}`);
	for (const { id } of copies) {
		const instructions = machine.instructionsOf(id);
		tieToLines(machine, listing, id, instructions, instructions.map(({ index }) => machine.originsOf(index)))
			.forEach((rows, at) => new Set(rows).forEach(row => { sums[row] += costs.get(instructions[at].index)?.self ?? 0; }));
	}
	const whole = [...listing.rows.entries()].filter(([row]) => copies.every(copy => copy.hasCode || !copy.rows.has(row)));
	for (const [row, { number, cost }] of whole)
		assert.equal(sums[row], cost ? cost.self + cost.inlined : 0, `${listing.func.plain}:${number}`);
	return whole.filter(([, { cost }]) => cost?.self).map(([, { line }]) => line.id);
}

/** Runs in the page. Returns how many origin links it followed, and what went wrong. */
function followAll([func, lines]) {
	const find = selector => document.querySelector(selector), faults = [], origins = new Map();
	const press = key => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
	const marked = () => `${find('.line.marked .place')?.textContent} ${find('.line.marked .text')?.textContent}`;
	const open = address => {
		history.replaceState(null, '', address);
		dispatchEvent(new PopStateEvent('popstate'));
	};
	const collect = () => document.querySelectorAll('.tied a.origin').forEach(link => origins.set(link.textContent, link.hash));
	const scrollThrough = pane => {
		for (let top = 0; top < pane.scrollHeight; top += pane.clientHeight) {
			pane.scrollTop = top;
			pane.onscroll();
			collect();
		}
	};
	for (const line of lines) {
		open(`#view=source&path=${func}&line=${line}`);
		const start = marked();
		press('a');
		if (!find('.insn.marked.lit') || marked() !== start)
			faults.push(`${start} leads to no instruction`);
		// An inlined copy lies among much code of other functions, so there only the rows around each line are read.
		const pane = find('#instructions'), isInlined = find('#copy') !== null;
		if (pane && !isInlined && line === lines[0])
			scrollThrough(pane);
		else
			collect();
		press('s');
		if (marked() !== start)
			faults.push(`${start} leads back to ${marked()}`);
	}
	for (const [text, address] of origins) {
		open(address);
		if (find('.line.marked .place')?.textContent !== /:(\d+) /.exec(text)[1])
			faults.push(`${text} leads to ${marked()} at ${address}`);
	}
	return { followed: origins.size, faults };
}

const browser = await launch();
try {
	const page = await newTab(browser), done = { lines: 0, origins: 0 };
	await page.show('page.html');
	for (const func of hottest) {
		const lines = checkSums(listFunction(scene, [{ line: null, func }]));
		const { followed, faults } = await page.evaluate(followAll, [func.id, lines]);
		page.faults.push(...faults);
		done.lines += lines.length;
		done.origins += followed;
	}
	assert.deepEqual(page.faults, []);
	console.log(`${done.lines} lines, ${done.origins} origins`);
} finally {
	await browser.close();
}
