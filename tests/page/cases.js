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

async function openTable(page, table) {
	await page.getByRole('link', { name: table, exact: true }).click();
	await page.locator('main [aria-current]', { hasText: exactly(table) }).waitFor();
}

async function openFunction(page, func) {
	await openTable(page, 'Functions');
	await page.getByRole('searchbox').fill(func);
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

/** "PLACE SELF TOTAL" for each row with cost, as exact periods. */
function figures(rows) {
	return rows.evaluateAll(all => all.filter(row => row.children[1].dataset.period && row.children[2].textContent)
		.map(({ children: [self, total, place] }) => `${place.textContent} ${self.dataset.period || 0} ${total.dataset.period}`));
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
	assert.equal(await panel.locator('.share').getAttribute('data-period'), rowsOf(focused, 'total')[0][2]);
}

async function tableRows(page) {
	return page.locator('tbody tr').evaluateAll(rows => rows.map(row => [...row.cells].map(cell => cell.textContent)));
}

/** Does what redraws the page, and waits for that. */
async function redrawn(page, act) {
	const old = await page.locator('main > div').elementHandle();
	await act();
	await page.waitForFunction(view => !view.isConnected, old);
}

/** Over the first thread's track, between those shares of its width. */
async function drag(page, from, to) {
	const { x, y, width } = await page.locator('.plot:not(.ruler)').first().boundingBox();
	await page.mouse.move(x + from * width, y + 5);
	await page.mouse.down();
	await page.mouse.move(x + to * width, y + 5);
	await redrawn(page, () => page.mouse.up());
}

const press = (page, key) => redrawn(page, () => page.keyboard.press(key));
const pick = (page, name, ...modifiers) => redrawn(page, () => page.getByRole('button', { name, exact: true }).click({ modifiers }));
const follow = (page, name) => redrawn(page, () => page.getByRole('link', { name, exact: true }).click());
const flameNames = page => page.locator('.flame a').allTextContents();
const shownOptions = page => page.locator('.options .code').textContent();

/** The overview has the figures that periodagg gives with the options that the page shows. */
async function overviewAgrees(page) {
	const options = (await shownOptions(page)).split(' ');
	const selected = run('periodagg', '--event', await page.locator('#event').inputValue(), ...options);
	const [total] = rowsOf(selected, 'total'), place = row => `small.c:${row[9]}`;
	assert.equal(await page.locator('.totals strong').getAttribute('data-period'), total[2]);
	assert.equal((await page.locator('.totals').textContent()).match(/in (\S+) sample/)[1].replaceAll(',', ''), total[3]);
	for (const [table, rows, nameOf] of [
		['Your lines', rowsOf(selected, 'byown').filter(row => row[2] !== '0'), place],
		['Lines', rowsOf(selected, 'byline').filter(row => row[9] !== '-'), place],
		['Functions', rowsOf(selected, 'bydef'), row => row[8]],
	]) {
		await openTable(page, table);
		const shown = await page.locator('tbody tr:has(a)').evaluateAll(all =>
			all.map(row => `${row.querySelector('a').textContent} ${row.cells[0].dataset.period || 0} ${row.cells[1].dataset.period}`));
		assert.deepEqual(shown.sort(), rows.map(row => `${nameOf(row)} ${row[2]} ${row[4]}`).sort(), table);
	}
	const walk = rowsOf(selected, 'bydef').find(row => row[8] === 'walk');
	assert.equal((await page.locator('.flame a', { hasText: 'walk' }).first().getAttribute('title')).split('\n')[0],
		`${(100 * walk[4] / total[2]).toFixed(1)}% walk`);
	return { options, selected };
}

const cases = {
	async range(page) {
		assert.equal(await page.locator('#event').inputValue(), 'wall');
		assert.equal(await page.locator('main [aria-current]').textContent(), 'Your lines');
		await overviewAgrees(page);
		await press(page, 'x');
		await page.locator('.totals strong').hover();
		assert.equal((await page.locator('.totals strong').getAttribute('title')).replaceAll(',', ''),
			`${saved('total').find(row => row[1] === 'wall')[2]} ns of wall`);
		await drag(page, 0.83, 0.31);
		await overviewAgrees(page);
		await pick(page, 'service 10');
		await page.reload();
		const { options, selected } = await overviewAgrees(page), [thread] = rowsOf(selected, 'bythread');
		assert.match(options.join(' '), /^--time \+0\.\d+s,\+1\.\d+s --tid 10$/);
		assert.ok(rowsOf(selected, 'sample').some(row => row[3] === '0'), 'the range clips a wait');
		const sums = await page.locator('.lane', { hasText: 'service' }).locator('.number').evaluateAll(all => all.map(cell => Number(cell.dataset.period)));
		assert.deepEqual(sums, [thread[2] - thread.at(-1), Number(thread.at(-1))]);
		assert.equal(await page.locator('tbody tr', { hasText: 'main' }).locator('.cold').getAttribute('data-period'), thread.at(-1));
		await openFunction(page, 'walk');
		await agrees(page, ['walk'], ...options);
		await pick(page, '12 × worker-*');
		await agrees(page, ['walk'], ...(await shownOptions(page)).split(' '));
		await page.goBack();
		await page.getByText(exactly('--time .* --tid 10')).waitFor();
	},

	async rangeByKeys(page) {
		assert.deepEqual(await page.locator('.pick').allTextContents(), ['service 10', '12 × worker-*', '20 only waiting']);
		const working = `--tid ${Array.from({ length: 13 }, (_, i) => 10 + i)}`;
		assert.equal(await shownOptions(page), working);
		await press(page, 'x');
		await page.keyboard.press('r');
		for (const key of ['Shift+ArrowRight', 'Shift+ArrowRight', 'ArrowLeft'])
			await press(page, key);
		await page.keyboard.press('r');
		await press(page, 'Home');
		await page.keyboard.press('T');
		await press(page, 'Enter');
		assert.equal(await shownOptions(page), '--time +0.19s,+0.2s --tid 10');
		await overviewAgrees(page);
		await pick(page, 'service 10', 'Shift');
		await pick(page, 'Unfold 12 × worker-*');
		await pick(page, 'worker-11 11');
		assert.equal(await page.locator('.totals strong').getAttribute('data-period'), '0');
		await press(page, 'x');
		assert.equal(await page.locator('.totals strong').getAttribute('data-period'), saved('total').find(row => row[1] === 'wall')[2]);
		await pick(page, 'Leave out those only waiting');
		assert.equal(await shownOptions(page), working);
	},

	async slice(page) {
		await drag(page, 0.2, 0.7);
		assert.match((await overviewAgrees(page)).options[1], /^\+1\.1\d*s,\+1\.3\d*s$/);
	},

	async folded(page) {
		assert.equal(await page.locator('.plot').count(), 0);
		await pick(page, '12 × worker-*');
		await overviewAgrees(page);
	},

	async assemblyInRange(page) {
		await page.setViewportSize({ width: 1280, height: 4000 });
		await openFunction(page, 'computeValue');
		await press(page, 'a');
		const before = await figures(page.locator('.insn'));
		await drag(page, 0.3, 0.7);
		const selected = run('periodagg', ...(await shownOptions(page)).split(' '));
		const expected = rowsOf(execFileSync('asmannot', { input: selected, encoding: 'utf8', maxBuffer: 1 << 28 }), 'insn')
			.filter(row => row[9] === 'computeValue()' && row[4] !== '0').map(row => `${row[10]} ${row[2]} ${row[4]}`);
		assert.notDeepEqual(expected, before);
		assert.deepEqual(await figures(page.locator('.insn')), expected);
	},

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
		await openTable(page, 'Functions');
		const event = await page.locator('#event').inputValue();
		const shown = await page.locator('tbody tr').evaluateAll(rows =>
			rows.map(({ cells: [self, total, func] }) => `${func.textContent} ${self.dataset.period || 0} ${total.dataset.period}`));
		const expected = saved('bydef').filter(row => row[1] === event).map(row => `${row[8]} ${row[2]} ${row[4]}`);
		assert.deepEqual(shown.sort(), expected.sort());
	},

	// Prints what the page shows, for the test that sets it beside the text and the JSON.
	async figures(page) {
		await openTable(page, 'Functions');
		for (const [self, total, func] of await tableRows(page))
			console.log('function', func, self, total);
		await openFunction(page, 'f');
		console.log('callers', (await page.locator('.callers').textContent()).match(/\S+:\d+ [\d.]+%/g).join(' '));
		await openCall(page, 'f(n - 1)');
		for (const row of await lastPanel(page).locator('.line').all())
			console.log('line', ...(await row.locator('span').allTextContents()).slice(0, 3));
	},

	async overview(page) {
		await openTable(page, 'Functions');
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

	async ownLines(page) {
		assert.equal(await page.locator('main [aria-current]').textContent(), 'Your lines');
		assert.deepEqual((await tableRows(page)).map(row => `${row[0]} ${row[2]}`), ['70.0% small.c:4', '20.0% small.c:9', '10.0% small.c:21']);
		assert.deepEqual(await page.locator('.library-call').allTextContents(), ['touch, mostly in deep (10.0%)']);
		assert.ok(!(await flameNames(page)).includes('deep'));
		await follow(page, 'Unfold libraries');
		assert.ok((await flameNames(page)).includes('deep'));
		await openTable(page, 'Functions');
		await pick(page, 'Show what calls deep');
		assert.deepEqual((await tableRows(page)).map(row => `${row[0]} ${row[2]}`), ['10.0% touch']);
		await openTable(page, 'Your callers');
		assert.deepEqual((await tableRows(page)).map(row => `${row[0]} ${row[2]}`), ['10.0% small.c:21']);
		await openTable(page, 'Your lines');
		await redrawn(page, () => page.locator('.library-call a').click());
		assert.match(await lastPanel(page).locator('.title').textContent(), /^touch10\.0% of cycles1 sample /);
	},

	async search(page) {
		const found = async (query, column) => {
			await page.getByRole('searchbox').fill(query);
			return (await tableRows(page)).map(row => row[column]);
		};
		for (const table of ['Your lines', 'Lines', 'Files', 'Functions']) {
			await openTable(page, table);
			for (const text of await page.locator('td.words > :not(:empty)').allTextContents())
				assert.ok((await found(`${text} `, 2)).length, `${table}: ${text}`);
			await found('', 2);
		}
		assert.deepEqual(await found('small.c:19', 2), ['main']);
		assert.deepEqual(await found('/src', 2), ['/src/small.c'], 'only the table of files shows the path');
		assert.equal(await page.locator('section h2 a').textContent(), '1 in Files');
		await openTable(page, 'Lines');
		await page.getByRole('button', { name: 'Line', exact: true }).click();
		assert.deepEqual(await found('small', 2), [4, 9, 11, 21].map(line => `small.c:${line}`));
		await page.keyboard.press('Escape');
		await press(page, 's');
		await press(page, 'o');
		assert.deepEqual((await tableRows(page)).map(row => row[2]), [4, 9, 11, 21].map(line => `small.c:${line}`));
	},

	async showMore(page) {
		const focusedRow = () => page.evaluate(() => document.activeElement.closest('tr')?.sectionRowIndex);
		await openTable(page, 'Functions');
		await page.keyboard.press('j');
		assert.equal(await focusedRow(), 0);
		const before = (await tableRows(page)).length;
		await page.getByRole('button', { name: /^Show more/ }).press('Enter');
		await page.keyboard.press('j');
		assert.equal(await focusedRow(), before + 1);
		const shown = await tableRows(page);
		await press(page, 'Enter');
		await page.goBack();
		assert.deepEqual(await tableRows(page), shown);
		await page.reload();
		assert.deepEqual(await tableRows(page), shown);
	},

	async flame(page) {
		const share = () => page.locator('.flame-bar strong').textContent(), all = await flameNames(page);
		for (const key of ['f', 'ArrowDown', 'ArrowDown', 'ArrowDown'])
			await page.keyboard.press(key);
		await press(page, 'Enter');
		assert.deepEqual(await page.locator('.flame .caller').allTextContents(), ['main', 'walk', 'walk']);
		assert.equal(await share(), '70.0% of cycles');
		await press(page, 'Escape');
		assert.deepEqual(await flameNames(page), all);

		// The third walk has 700 of walk's 900.
		await page.locator('.flame a', { hasText: 'walk' }).nth(2).dblclick({ delay: 50 });
		assert.equal(await page.locator('.flame .caller').count(), 3);
		await follow(page, 'Source of walk');
		await page.reload();
		assert.equal(await page.locator('.share').textContent(), '70.0% of cycles');
		await follow(page, 'All callers');
		assert.equal(await page.locator('.share').textContent(), '90.0% of cycles');

		await press(page, 'o');
		await press(page, 'e');
		await page.getByText('No selected sample of faults passes through this frame').waitFor();
		assert.match(await page.locator('.totals').textContent(), /^faults: 7 in 1 sample\b/);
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
		await page.locator('.stray').waitFor();
		await panels(0);
	},

	async markup(page) {
		await openTable(page, 'Functions');
		await page.locator('tbody a[title*="<img"]').click();
		await page.locator('.line', { hasText: '</script><script>document.title = "broken"</script><!--' }).waitFor();
		assert.notEqual(await page.title(), 'broken');
		assert.equal(await page.locator('img').count(), 0);
	},

	async lambda(page) {
		await openTable(page, 'Functions');
		await page.getByRole('searchbox').fill('geo::order::{lambda');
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

	async loops(page) {
		/** "SELF TOTAL" of each loop with cost, as the filters give them for a selection. */
		const expected = (options, wanted = () => true) => rowsOf(execFileSync('sh', ['-c', 'asmannot | loopannot | grep ^loop'],
			{ input: run('periodagg', ...options), encoding: 'utf8' }), 'loop')
			.filter(row => row[4] > 0 && wanted(row)).map(row => `${row[2]} ${row[4]}`).sort();
		const shown = (rows, first) => rows.evaluateAll((all, at) =>
			all.map(({ children }) => `${children[at].dataset.period || 0} ${children[at + 1].dataset.period}`).sort(), first);

		await press(page, 'L');
		assert.ok(await page.locator('.in-loop').count());
		await press(page, 'o');
		await openTable(page, 'Loops');
		await page.getByRole('button', { name: /^Show more/, includeHidden: true }).evaluate(more => more.click());
		assert.deepEqual(await shown(page.locator('tbody tr'), 1), expected([]));
		assert.match(await page.locator('tbody tr', { hasText: 'loops.c:13' }).textContent(), /about 25 iterations.*<b>in the way/);

		await drag(page, 0.3, 0.9);
		const options = (await page.locator('.options .code').textContent()).trim().split(/\s+/);
		assert.notDeepEqual(expected(options), expected([]));
		assert.deepEqual(await shown(page.locator('tbody tr'), 1), expected(options));
		assert.doesNotMatch(await page.locator('main').textContent(), /iterations/);
		await press(page, 'x');

		await openFunction(page, 'grid');
		assert.deepEqual(await shown(page.locator('.row.loop'), 0), expected([], row => row[11] === 'grid'));
		assert.equal(await page.locator('.line:has-text("column++") + .remark').textContent(), '<b>in the way');

		// The inner loop, though the outer costs more.
		await press(page, 'L');
		assert.match(await page.locator('.chosen-loop').textContent(), /loops\.c:13/);
		assert.equal(await page.locator('.in-loop').count(),
			Number(saved('loop').find(row => row[11] === 'grid' && row[12] === '2')[14]));
		assert.equal(await page.locator('.in-loop.marked').count(), 1);
		assert.equal(await page.locator('.pane .row.loop').count(), 2);

		await press(page, 'o');
		await openFunction(page, 'main');
		const line = await openCall(page, '= scramble');
		assert.deepEqual(await shown(lastPanel(page).locator('.row.loop'), 0),
			expected(['--focus', 'main', '--focus', line, '--callee', 'scramble'], row => row[11] === 'scramble'));
		await redrawn(page, () => lastPanel(page).getByRole('link', { name: 'Hottest loop' }).click());
		assert.match(await page.locator('.chosen-loop').textContent(), /loops\.c:21.*division/);
	},

	async diff(page) {
		const [all] = saved('diffall'), lines = saved('diffline').filter(row => row[1] === all[1]);
		await page.getByRole('link', { name: 'Lines', exact: true }).click();
		await page.locator('a[aria-current]', { hasText: 'Lines' }).waitFor();
		assert.deepEqual((await tableRows(page.locator('.all-changes'))).map(row => row.slice(0, 2)).sort(), lines.map(([, , change, verdict]) =>
			[`${['-', '', '+'][Math.sign(change) + 1]}${(100 * Math.abs(change) / all[4]).toFixed(1)}%`, verdict]).sort());
		// main only calls, so its self cost is as it was.
		await openTable(page, 'Functions');
		const main = saved('difffunc').find(row => row[1] === all[1] && row[11] === 'main');
		assert.match(await page.locator('.all-changes tbody tr:not(.noise)', { hasText: 'main' }).textContent(),
			new RegExp(`changed by \\+${(100 * main[8] / all[4]).toFixed(1)}% with its calls`));
	},

	/** Under wall the page's own lines are of all threads, so only its functions are compared. */
	async views(page) {
		const table = run('totext', '--format', 'table', '--top', '12'), entries = view => rowsOf(table, view).filter(row => row[3] === 'entry');
		const shown = () => page.locator('tbody tr').evaluateAll(rows => rows.map(row => ({ self: row.cells[0].dataset.period, total: row.cells[1].dataset.period,
			place: row.querySelector('.words').textContent, calls: [...row.querySelectorAll('.library-call')].map(call => call.textContent).join('; ') })));
		if (entries('functions').length) {
			const listed = run('totext', '--format', 'quickfix', '--top', '12').trim().split('\n').map(line => /([^/]*?:\d+):\d+: \S+ ?(.*)/.exec(line));
			assert.ok(listed.some(([, , calls]) => calls.includes('ly in')));
			assert.deepEqual((await shown()).map(({ place, self, calls }) => [place, self, calls]),
				listed.map(([, place, calls], i) => [place, entries('lines')[i][9], calls]));
		}
		// With a link, the page opens on all threads, as the stream's rows count them.
		const link = `${page.url().split('#')[0]}#tid=`;
		await page.goto('about:blank');
		await page.goto(link);
		await openTable(page, 'Functions');
		const functions = entries('functions').length ? entries('functions').map(row => [row[9], row[13]])
			: saved('bydef').map(row => [row[2], row[4]]).filter(([self]) => self > 0).sort((a, b) => b[0] - a[0]).slice(0, 12);
		assert.deepEqual((await shown()).map(({ self, total }) => [self, total]), functions);
	},

	/** Prints the line of totals. */
	async headline(page) {
		console.log(await page.locator('.totals').textContent());
	},

	/** Prints the chosen event's total, and the tooltip of its exact amount. */
	async chosen(page) {
		const total = page.locator('.totals [data-period]');
		await total.hover();
		console.log(`${await total.textContent()}|${await total.getAttribute('title')}`);
	},

	/** Prints the verdict and the rows above "Every change", at a width where none may be cut. */
	async changes(page) {
		await page.setViewportSize({ width: 800, height: 900 });
		console.log(await page.locator('h1').textContent());
		for (const row of await tableRows(page.locator('.changes')))
			console.log(row.join('|'));
		assert.deepEqual(await page.locator('html, td, th').evaluateAll(all =>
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
