// usage: node read.js CONSUMER FILE [SCHEMA]
// Loads a file with one of its real readers, and prints what that found as "NAME<tab>FIGURE".
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const [consumer, file, schema] = process.argv.slice(2);
const text = name => fs.readFileSync(name, 'utf8');
const sums = new Map();
const add = (name, figure) => sums.set(name, (sums.get(name) ?? 0) + figure);

async function importedBySpeedscope() {
	const executablePath = execFileSync('sh', ['-c', 'command -v chromium']).toString().trim();
	const args = ['--disable-background-networking', '--enable-unsafe-swiftshader'];
	const browser = await require('playwright-core').chromium.launch({ executablePath, args });
	try {
		const page = await browser.newPage();
		// speedscope gives its reason for refusing a file only on the console.
		page.on('console', message => /^Failed/.test(message.text()) && console.error(message.text()));
		await page.goto('file://' + require.resolve('speedscope/dist/release/index.html'));
		// It ignores a file that arrives before its canvas is set up.
		await page.waitForFunction(() => document.querySelector('canvas')?.width > 1);
		await page.setInputFiles('#file', file);
		await page.waitForFunction(() => document.title !== 'speedscope');
		const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export').click()]);
		return JSON.parse(text(await download.path()));
	} finally {
		await browser.close();
	}
}

const consumers = {
	// The samples of each function, if the file is valid against WindowsPerf's schema.
	ajv() {
		const validate = new (require('ajv'))({ strict: false }).compile(require('json5').parse(text(schema)));
		const report = JSON.parse(text(file));
		if (!validate(report)) throw new Error(JSON.stringify(validate.errors));
		for (const row of report.sampling.events[0].samples) add(row.symbol, row.count);
	},

	// Self microseconds.
	async devtoolsProfile() {
		const { CPUProfileDataModel } = await import('@paulirish/trace_engine/models/cpu_profile/CPUProfileDataModel.js');
		new CPUProfileDataModel(JSON.parse(text(file))).forEachFrame(() => {},
			(depth, node, index, start, duration, self) => add(node.functionName, self * 1000));
	},

	// Total microseconds.
	async devtoolsTrace() {
		const { analyzeTrace } = await import('@paulirish/trace_engine/analyze-trace.mjs');
		for (const [, { threads }] of (await analyzeTrace(path.resolve(file))).parsedTrace.data.Renderer.processes)
			for (const [, thread] of threads)
				for (const entry of thread.entries.filter(event => event.ph === 'X')) add(entry.name, entry.dur);
	},

	// Total microseconds.
	traceViewer() {
		const viewer = require('traceviewer');
		const model = new viewer.Model();
		new viewer.importer.Import(model).importTraces([text(file)]);
		if (model.importWarnings.length) throw new Error(JSON.stringify(model.importWarnings));
		for (const thread of model.getAllThreads())
			for (const slice of thread.sliceGroup.slices.filter(each => each.duration)) add(slice.title, slice.duration * 1000);
	},

	// Self, in the file's own unit.
	async speedscope() {
		const { shared, profiles: [profile] } = await importedBySpeedscope();
		const open = [];
		let now = 0;
		for (const { type, frame, at } of profile.events) {
			if (open.length) add(shared.frames[open.at(-1)].name, at - now);
			if (type === 'O') open.push(frame);
			else open.pop();
			now = at;
		}
	},
};

await consumers[consumer]();
for (const [name, figure] of sums)
	if (Math.round(figure) && !/^\((idle|root|program)\)$/.test(name)) console.log(`${name}\t${Math.round(figure)}`);
