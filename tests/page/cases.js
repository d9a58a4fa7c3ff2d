// usage: cases.js CASE STREAM
// Makes the stream's page and clicks through it. tests/page.bats says what each case is for.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { launch, newTab } from './browser.js';

const [name, stream] = process.argv.slice(2);
const run = (tool, ...args) => execFileSync(tool, [...args, stream], { encoding: 'utf8', maxBuffer: 1 << 28 });
const rowsOf = (text, kind) => text.split('\n').map(row => row.split('\t')).filter(row => row[0] === kind);
const saved = kind => rowsOf(readFileSync(stream, 'utf8'), kind);
const exactly = text => new RegExp(`^${text}$`);
const lastPanel = page => page.locator('.panel').last();

async function openFunction(page, func) {
	await page.getByLabel('Search').fill(func);
	await page.locator('tbody a', { hasText: exactly(func) }).click();
	await page.locator('.panel').waitFor();
}

/** Opens the first call under the innermost panel's line with that text. Returns the line as a focus. */
async function openCall(page, text) {
	const line = lastPanel(page).locator('.line', { hasText: text });
	const file = await lastPanel(page).locator('.title .faint').getAttribute('title');
	const focus = `${file}:${await line.locator('.place').textContent()}`;
	await line.locator('+ .call').click();
	return focus;
}

/** "PLACE SELF TOTAL" for each row with cost; a cell's title is its exact period. */
function figures(rows) {
	return rows.evaluateAll(all => all.filter(row => row.children[1].title && row.children[2].textContent)
		.map(({ children: [self, total, place] }) => `${place.textContent} ${self.title || 0} ${total.title}`));
}

/** The innermost panel has the figures that periodagg gives for this path: a function, then lines and their callees. */
async function agrees(page, foci, ...options) {
	const event = await page.locator('#event').inputValue(), panel = lastPanel(page);
	const focused = run('periodagg', '--event', event, ...options, ...foci.flatMap((focus, i) => [i && i % 2 === 0 ? '--callee' : '--focus', focus]));
	const file = await panel.locator('.title .faint').getAttribute('title');
	const listed = await panel.locator('.line .place').allTextContents();
	const expected = rowsOf(focused, 'inside').filter(row => row[8] === file && listed.includes(row[9]))
		.sort((a, b) => a[9] - b[9]).map(row => `${row[9]} ${row[2]} ${row[4]}`);
	assert.ok(expected.length);
	assert.deepEqual(await figures(panel.locator('.line')), expected);
	assert.equal(await panel.locator('.share').getAttribute('title'), rowsOf(focused, 'total')[0][2]);
}

async function tableRows(page) {
	return page.locator('tbody tr').evaluateAll(rows => rows.map(row => [...row.cells].map(cell => cell.textContent)));
}

/** Presses a key that leads to another view, and waits for that. */
async function press(page, key) {
	const old = await page.locator('main > div').elementHandle();
	await page.keyboard.press(key);
	await page.waitForFunction(view => !view.isConnected, old);
}

const cases = {
	async example(page) {
		await openFunction(page, 'fun');
		const lines = (await page.locator('.line .place').allTextContents()).filter(Boolean).map(Number);
		assert.deepEqual(lines, Array.from({ length: 8 }, (_, i) => lines[0] + i));
		await agrees(page, ['fun']);
		const line = await openCall(page, 'gVec.push_back');
		assert.match(await lastPanel(page).textContent(), /_M_realloc_insert/);
		await agrees(page, ['fun', line, 'push_back']);
	},

	async arms(page) {
		// An arm is its loop and its body: the processor decides which of the two gets the samples.
		const up = /i < 40|sink \+ i/, down = /i < 20;|sink \//;
		for (const [call, driven, idle] of [['churn(true)', up, down], ['churn(false)', down, up]]) {
			await page.show('page.html');
			await openFunction(page, 'fun');
			const outer = await openCall(page, 'computeValue()'), inner = await openCall(page, call);
			await agrees(page, ['fun', outer, 'computeValue', inner, 'churn']);
			assert.ok((await figures(lastPanel(page).locator('.line', { hasText: driven }))).length);
			assert.equal(await lastPanel(page).locator('.line', { hasText: idle }).count(), 2);
			assert.deepEqual(await figures(lastPanel(page).locator('.line', { hasText: idle })), []);
		}
	},

	async assembly(page) {
		await page.setViewportSize({ width: 1280, height: 4000 });
		await openFunction(page, 'computeValue');
		await press(page, 'a');
		const expected = saved('insn').filter(row => row[9] === 'computeValue()' && row[4] !== '0');
		assert.deepEqual(await figures(page.locator('.insn')), expected.map(row => `${row[10]} ${row[2]} ${row[4]}`));
		const line = page.locator('.line', { hasText: 'churn(true)' });
		await line.hover();
		assert.match(await page.locator('.insn.lit .origin').first().textContent(), /example\.cc:\d+ churn/);
		const colour = row => row.locator('.text').first().evaluate(text => getComputedStyle(text).backgroundColor);
		assert.equal(await colour(line), await colour(page.locator('.insn.lit')));
		await page.locator('.insn', { hasText: 'ret' }).first().hover();
		assert.doesNotMatch(await page.locator('.line.lit').textContent(), /churn\(true\)/);
		assert.ok(await page.locator('path.loop').count());
	},

	async recursion(page) {
		await openFunction(page, 'main');
		const foci = ['main'];
		for (const callee of ['walk', 'walk', 'walk', 'square']) {
			const call = lastPanel(page).locator('.call', { hasText: callee });
			foci.push(`small.c:${await call.locator('xpath=preceding-sibling::div[1]').locator('.place').textContent()}`, callee);
			await call.click();
			await agrees(page, foci);
		}
	},

	async functions(page) {
		const event = await page.locator('#event').inputValue();
		const shown = await page.locator('tbody tr').evaluateAll(rows =>
			rows.map(({ cells: [self, total, func] }) => `${func.textContent} ${self.title || 0} ${total.title}`));
		const expected = saved('bydef').filter(row => row[1] === event).map(row => `${row[8]} ${row[2]} ${row[4]}`);
		assert.deepEqual(shown.sort(), expected.sort());
	},

	// Prints what the page shows, for the test that sets it beside the text and the JSON.
	async figures(page) {
		for (const [self, total, func] of await tableRows(page))
			console.log('function', func, self, total);
		await openFunction(page, 'f');
		console.log('callers', (await page.locator('.callers').textContent()).match(/\S+:\d+ [\d.]+%/g).join(' '));
		await openCall(page, 'f(n - 1)');
		for (const row of await lastPanel(page).locator('.line').all())
			console.log('line', ...(await row.locator('span').allTextContents()).slice(0, 3));
	},

	async overview(page) {
		const names = async () => (await tableRows(page)).map(row => row[2]);
		await page.getByRole('button', { name: 'Function' }).click();
		assert.deepEqual(await names(), ['main', 'square', 'touch', 'walk']);
		await page.keyboard.press('/');
		await page.keyboard.type('squ');
		assert.deepEqual(await names(), ['square']);
		assert.deepEqual(await page.locator('.flame .found').allTextContents(), ['square']);
		await page.reload();
		assert.deepEqual(await names(), ['square']);
		await page.locator('.flame a', { hasText: 'touch' }).click();
		await page.getByRole('link', { name: 'Source of touch' }).click();
		await page.getByText('There is no source for touch').waitFor();
		await press(page, 'a');
		await page.getByText('no instructions').waitFor();
	},

	async navigation(page) {
		const panels = count => page.waitForFunction(n => document.querySelectorAll('.panel').length === n, count);
		await openFunction(page, 'main');
		await page.keyboard.press('j');
		await page.keyboard.press('Enter');
		await panels(2);
		await page.reload();
		await panels(2);
		await page.goBack();
		await panels(1);
		await press(page, 'e');
		assert.match(await page.locator('.share').textContent(), /faults/);
		await agrees(page, ['main']);
		const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
		const light = await background();
		await page.keyboard.press('t');
		assert.notEqual(await background(), light);
		await page.goto(`${page.url().split('#')[0]}#view=source&path=999_x&from=7&event=none`);
		await panels(1);
	},

	async markup(page) {
		await page.locator('tbody a[title*="<img"]').click();
		await page.locator('.line', { hasText: '</script><script>document.title = "broken"</script><!--' }).waitFor();
		assert.notEqual(await page.title(), 'broken');
		assert.equal(await page.locator('img').count(), 0);
	},

	async lambda(page) {
		await page.getByLabel('Search').fill('geo::order::{lambda');
		await page.locator('tbody a', { hasText: /^geo::order::\{lambda:\d+\}$/ }).click();
		await page.locator('.panel').waitFor();
		const [own] = saved('byspot').filter(row => row[10] === 'operator()' && row[8].endsWith('names.cc'));
		assert.deepEqual(await figures(page.locator('.line')), [`${own[9]} ${own[2]} ${own[4]}`]);
	},

	async long(page) {
		await openFunction(page, 'walk');
		const before = await page.locator('.line').count();
		assert.ok(before < 100);
		await page.locator('.fold').last().click();
		assert.equal(await page.locator('.line').count(), before + 200);
	},

	async diff(page) {
		const [all] = saved('diffall'), lines = saved('diffline').filter(row => row[1] === all[1]);
		await page.getByRole('link', { name: 'Lines' }).click();
		await page.locator('a[aria-current]', { hasText: 'Lines' }).waitFor();
		assert.deepEqual((await tableRows(page.locator('.all-changes'))).map(row => row.slice(0, 2)).sort(), lines.map(([, , change, verdict]) =>
			[`${['-', '', '+'][Math.sign(change) + 1]}${(100 * Math.abs(change) / all[4]).toFixed(1)}%`, verdict]).sort());
	},

	/** Prints the verdict and the rows above "Every change", at a width where none may be cut. */
	async changes(page) {
		await page.setViewportSize({ width: 800, height: 900 });
		console.log(await page.locator('h1').textContent());
		for (const row of await tableRows(page.locator('.changes')))
			console.log(row.join('|'));
		assert.deepEqual(await page.locator('html, .changes td').evaluateAll(all =>
			all.filter(element => element.scrollWidth > element.clientWidth).map(element => element.textContent)), []);
	},
};

writeFileSync('page.html', run('tohtml'));
const browser = await launch();
try {
	const page = await newTab(browser);
	await page.show('page.html');
	await cases[name](page);
	assert.deepEqual(page.faults, []);
} finally {
	await browser.close();
}
