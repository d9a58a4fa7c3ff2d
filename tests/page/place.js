// usage: place.js CASE PAGE...
// The reader's place in a page, and the keys that move it. tests/page-place.bats says what each case is for.
import assert from 'node:assert/strict';
import { launch, newTab } from './browser.js';
import { randomWalk } from './walk.js';

const [name, file, ...moreFiles] = process.argv.slice(2);
const markedLine = page => page.locator('.line.marked .text').textContent();
const markedAddress = page => page.locator('.insn.marked .address').textContent();
const title = page => page.locator('.title strong').last().textContent();
const line = (page, text) => page.locator('.line', { hasText: text });
const topOf = async row => Math.round((await row.boundingBox()).y);

async function press(page, ...keys) {
	for (const key of keys)
		await page.keyboard.press(key);
}

async function openFunction(page, func, sort = 'Total') {
	await page.getByRole('link', { name: 'Functions', exact: true }).click();
	if (await page.locator('th[aria-sort]').textContent() !== sort)
		await page.getByRole('button', { name: sort }).click();
	await page.getByRole('searchbox').fill(func);
	await page.locator('tbody').getByRole('link', { name: func, exact: true }).click();
}

/** The address, with one parameter changed, as a link from someone else. */
async function openLink(page, changes) {
	const [base, hash] = page.url().split('#');
	await page.goto(`${base}#${new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(hash)), ...changes })}`);
}

const cases = {
	async carried(page) {
		await openFunction(page, 'fun');
		assert.match(await markedLine(page), /computeValue/);
		await line(page, 'push_back').click();
		await press(page, 'a');
		assert.match(await markedLine(page), /push_back/);
		assert.equal(await page.locator('.insn.marked').getAttribute('data-row'), await line(page, 'push_back').getAttribute('data-row'));
		await press(page, 'ArrowDown');
		const address = await markedAddress(page);
		await press(page, 's', 'a');
		await page.reload();
		assert.equal(await markedAddress(page), address);
		await press(page, 'n', 's');
		assert.equal(await page.locator('.line.marked:focus').count(), 1);
	},

	async calls(page) {
		await openFunction(page, 'main');
		await press(page, 'Enter');
		assert.equal(await title(page), 'fun');
		await page.getByRole('link', { name: 'Only this call' }).click();
		await press(page, 'u');
		assert.match(await markedLine(page), /fun\(\)/);
		await press(page, 'j', 'Enter');
		await page.reload();
		assert.deepEqual(await page.locator('.title strong').allTextContents(), ['main', 'fun']);
		await press(page, 'a');
		assert.match(await page.locator('.insn.marked').textContent(), /call/);
		await press(page, 'Enter');
		assert.equal(await title(page), 'computeValue');
		await press(page, 'i');
		assert.equal(await title(page), 'churn');
		assert.match(await markedLine(page), /for|sink/);
	},

	async copies(page) {
		await page.setViewportSize({ width: 1280, height: 3000 });
		await openFunction(page, 'computeValue');
		await line(page, 'churn(true)').click();
		await press(page, 'Enter', 'a');
		assert.ok(await line(page, 'sink + i').and(page.locator('.tied')).count());
		assert.equal(await line(page, 'sink /').and(page.locator('.tied')).count(), 0);
		await openLink(page, { view: 'source', copy: 0 });
		await page.locator('.call').first().click();
		assert.doesNotMatch(page.url(), /copy=/);
	},

	async jumps(page) {
		await page.setViewportSize({ width: 800, height: 600 });
		await openFunction(page, 'fun');
		await press(page, 'a', 'Home');
		const addresses = [await markedAddress(page)];
		for (let i = 0; i < 3; i++) {
			await press(page, 'PageDown');
			addresses.push(await markedAddress(page));
		}
		assert.equal(new Set(addresses).size, 4);
		assert.ok((await page.locator('.insn .text').first().boundingBox()).width > 300);
		await press(page, 'Home');
		const jump = page.locator('.insn.marked[title*="follows the jump"]');
		while (!await jump.count())
			await press(page, 'ArrowDown');
		const from = await markedAddress(page), text = await jump.locator('.text').textContent();
		await press(page, 'Enter');
		assert.match(text, new RegExp(`\\b(0x)?${await markedAddress(page)}\\b`));
		await page.goBack();
		assert.equal(await markedAddress(page), from);
	},

	async lanes() {
		const { layOutJumps, jumpOutline } = await import('../../tools/tohtml/page/arrows.js');
		// Twenty nested jumps: more than there are lanes.
		const jumps = layOutJumps(Array.from({ length: 40 }, (_, index) => ({ index, target: index < 20 ? 39 - index : -1 })));
		const turn = jump => Number(/H([\d.]+)/.exec(jumpOutline(jump, jump.from))[1]);
		const innermost = Math.max(...jumps.filter(({ lane }) => lane >= 0).map(turn));
		assert.ok(Math.min(...jumps.filter(({ lane }) => lane < 0).map(turn)) > innermost + 3);
		assert.ok(jumps.some(({ lane }) => lane < 0));
	},

	async folds(page) {
		await page.setViewportSize({ width: 1280, height: 500 });
		await openFunction(page, 'walk');
		const hot = page.locator('.line.marked'), hottest = await markedLine(page), top = await topOf(hot);
		assert.ok(top > 0 && top < 500);
		const before = await page.locator('.line').count();
		await page.getByRole('button', { name: 'The last 200' }).first().click();
		assert.equal(await topOf(line(page, hottest)), top);
		await line(page, hottest).click();
		await press(page, 'p', 'o');
		await page.goBack();
		await page.reload();
		assert.equal(await page.locator('.line').count(), before + 200);
		assert.equal(await topOf(hot), top);
		await press(page, 'n');
		assert.notEqual(await markedLine(page), hottest);
		await press(page, 'N');
		assert.equal(await markedLine(page), hottest);
	},

	async settings(page) {
		await page.setViewportSize({ width: 1280, height: 250 });
		await press(page, 't');
		await page.getByRole('button', { name: 'Total' }).click();
		await openFunction(page, 'walk');
		await page.reload();
		await press(page, 'o');
		assert.equal(await page.getByRole('searchbox').inputValue(), 'walk');
		assert.equal(await page.locator('th[aria-sort]').textContent(), 'Total');
		assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark');
		assert.ok(await page.evaluate(() => scrollY));
	},

	async strays(page) {
		await openFunction(page, 'fun');
		const good = page.url();
		for (const stray of [{ path: 99999 }, { line: 99999 }, ...['insn', 'copy', 'loop'].map(id => ({ view: 'assembly', [id]: 99999 }))]) {
			await page.goto(good);
			await openLink(page, stray);
			assert.equal(await page.locator('.stray').count(), 1, JSON.stringify(stray));
			assert.equal(await page.locator('.panel').count(), stray.path ? 0 : 1);
		}
	},

	async unsampled(page) {
		await openFunction(page, 'square');
		await press(page, 'a', 'e');
		assert.match(await page.locator('.panel').textContent(), /No selected sample/);
		assert.doesNotMatch(await page.locator('.panel').textContent(), /binary/);
	},

	async emptyCall(page) {
		await openFunction(page, 'main');
		await line(page, 'walk(').click();
		await press(page, 'Enter', 'Enter');
		const open = await page.locator('.title strong').allTextContents();
		assert.equal(open.length, 3);
		await press(page, 'e');
		await page.reload();
		assert.deepEqual(await page.locator('.title strong').allTextContents(), open);
		assert.match(await page.locator('.panel').last().textContent(), /No selected sample/);
		assert.equal(await page.locator('.stray').count(), 0);
		// A call from a line that main does not have.
		await openLink(page, { path: new URLSearchParams(page.url().split('#')[1]).get('path').replace(/_.*_/, '_'), line: '' });
		assert.equal(await page.locator('.panel').count(), 2);
	},

	async failure(page) {
		await page.evaluate(() => { globalThis.Option = null; });
		await press(page, 's');
		assert.match(await page.getByRole('alert').textContent(), /error/);
		assert.ok(page.faults.splice(0).length);
		await page.reload();
		await page.locator('.panel').waitFor();
	},

	async focus(page) {
		const inSight = async () => assert.ok(await page.locator('.line.marked:focus').evaluate(row =>
			row.getBoundingClientRect().top > 0 && row.getBoundingClientRect().bottom <= innerHeight));
		await openFunction(page, 'walk');
		await press(page, 'End', 'p');
		await inSight();
		const link = page.url();
		await page.goto('about:blank');
		await page.setViewportSize({ width: 800, height: 250 });
		await page.goto(link);
		await inSight();
		await press(page, 'Home', 'n', 'Enter');
		await inSight();
		await press(page, 'o', 'f', 'ArrowDown');
		assert.match(await page.locator('.flame-caption').textContent(), /^90\.0%, 900: walk$/);
		await press(page, 'Enter');
		await page.getByRole('link', { name: 'Unfold libraries' }).click();
		assert.deepEqual(await page.locator('.flame .caller').allTextContents(), ['main']);
		await page.getByRole('link', { name: 'Show all' }).click();
		assert.equal(await page.locator('.flame :focus').textContent(), 'main');
		await press(page, 's');
		assert.equal(await title(page), 'main');
		await press(page, 'o', '/');
		await page.getByRole('searchbox').fill('square');
		await press(page, 'Enter', 's');
		assert.equal(await title(page), 'square');
	},

	async selection(page) {
		const selected = () => page.locator('header .selected').textContent();
		await page.getByRole('button', { name: 'service 10' }).click();
		assert.equal(await selected(), 'Only thread 10 Clear');
		assert.match(await page.locator('td.cost').first().textContent(), /^[\d.]+ m?s [\d.]+%$/);
		await press(page, 'r', ...Array(10).fill('ArrowRight'));
		assert.equal(await selected(), 'Only 0.1–2 s, thread 10 Clear');
		await page.goBack();
		assert.equal(await selected(), 'Only thread 10 Clear');
		await openLink(page, { tid: 99999, time: '70-80' });
		assert.equal(await page.locator('.stray').count(), 2);
	},

	async bySelf(page) {
		await openFunction(page, 'walk', 'Self');
		const selves = await page.locator('.line > :first-child').evaluateAll(all => all.map(cell => Number(cell.dataset.period ?? 0)));
		assert.equal(Number(await page.locator('.line.marked > :first-child').getAttribute('data-period')), Math.max(...selves));
	},

	async libraryLoop(page) {
		await openFunction(page, 'std::_Rb_tree::_M_lower_bound');
		await press(page, 'L');
		assert.match(await page.locator('.chosen-loop').textContent(), /tally\.cpp:\d+/);
		assert.equal(await page.locator('.in-loop.marked').count(), 1);
	},

	/** Of each page, half from the overview, and half with calls open if it has any. */
	async walk(page) {
		const seed = Number(process.env.WALK_SEED ?? 1), steps = Number(process.env.WALK_STEPS ?? 16) / 2;
		for (const each of [file, ...moreFiles]) {
			await page.show(each);
			await randomWalk(page, seed, steps);
			await page.show(each);
			await press(page, 'f', 's');
			for (let depth = 0; depth < 2 && await page.locator('.call[aria-expanded=false]').count(); depth++)
				await page.locator('.call[aria-expanded=false]').last().click();
			await randomWalk(page, seed + 1000, steps);
		}
	},
};

const browser = await launch();
try {
	const page = await newTab(browser);
	page.setDefaultTimeout(15000);
	await page.show(file);
	await cases[name](page);
	assert.deepEqual(page.faults, []);
} finally {
	await browser.close();
}
