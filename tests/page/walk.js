// A seeded walk of clicks and keys. After each step, a reload must show the same view, and Back the one before.
// No step may leave the view empty, or the mark out of sight.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';

const KEYS = ['j', 'j', 'k', 'n', 'Enter', 'Enter', 'ArrowDown', 's', 'a', 'a', 'u', 'i', 'p', 'L', 'c', 'o', 'e', 'e', 't', 'x', 'f'];
const TARGETS = ['tbody a', 'th button', 'main nav a', '.flame a', '.call', '.call', '.fold', '.line', '.insn', '.title a', '.callers a', '.crumbs a', '#tabs a',
	'.pick:enabled', '.ruler', '#clear', '.flame-bar a', 'a.origin'];

/** Runs in the page: what the reader sees, once it has been drawn. */
async function look() {
	await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
	const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
	return {
		// The caption follows the focus, which a click moves before it leaves.
		text: document.body.innerText.split('\n').filter(line => line && line !== document.querySelector('.flame-caption')?.textContent),
		marked: all('.marked', row => row.textContent),
		fields: all('input, select', field => field.value),
		scroll: [scrollY, ...all('[data-scroll]', box => box.scrollTop)].map(Math.round),
		theme: document.documentElement.dataset.theme,
	};
}

/** Runs in the page: what is amiss, if anything. */
function fault() {
	const mark = document.querySelector('#instructions .marked') ?? document.querySelector('.marked');
	if (!document.querySelector('main').innerText.trim() || document.querySelector('#failure, .stray'))
		return 'the view is empty, has failed, or blames a link';
	if (!mark || document.activeElement.closest('#timeline'))
		return '';
	const { top, bottom } = mark.getBoundingClientRect();
	return bottom > document.querySelector('header').offsetHeight && top < innerHeight ? '' : 'the mark is out of sight';
}

/** A click; or on the ruler, a drag over a random range. */
async function point(page, { x, y, width, isRuler }, random) {
	await page.mouse.move(isRuler ? x + width * (10 + random() % 70) / 100 : x, y);
	await page.mouse.down();
	if (isRuler)
		await page.mouse.move(x + width * 0.85, y);
	await page.mouse.up();
}

/** Runs in the page: scrolls to one of the targets, and says where it is. */
function aimAt([selectors, kind, which]) {
	const kinds = selectors.map(selector => document.querySelectorAll(selector)).filter(found => found.length);
	const found = kinds[kind % kinds.length], target = found[which % found.length];
	target.scrollIntoView({ block: 'center' });
	const { x, y, width, height } = target.getClientRects()[0];
	return { x: x + 2, y: y + height / 2, width, isRuler: target.matches('.ruler'), name: `click ${target.textContent.slice(0, 60)}` };
}

export async function randomWalk(page, seed, steps) {
	const random = () => (seed = seed * 48271 % 2147483647) >> 8;
	const entry = () => page.evaluate(() => navigation.currentEntry.key), done = [];
	await page.setViewportSize({ width: 1280, height: 500 });
	while (done.length < steps) {
		const key = random() % 2 ? KEYS[random() % KEYS.length] : null;
		const target = key ? null : await page.evaluate(aimAt, [TARGETS, random(), random()]);
		const before = await page.evaluate(look), left = await entry();
		done.push(key ?? target.name);
		await (key ? page.keyboard.press(key) : point(page, target, random));
		const after = await page.evaluate(look), story = `after ${done.join(', ')} at ${page.url()}`;
		// A step that draws and marks nothing new leaves the window where the walk scrolled it.
		if (!isDeepStrictEqual([before.text, before.marked], [after.text, after.marked]))
			assert.equal(await page.evaluate(fault), '', story);
		assert.deepEqual(page.faults, [], story);
		const expect = async (what, view) => {
			const seen = await page.evaluate(look);
			assert.deepEqual(seen, view, `${what} ${story}: ${Object.keys(view).filter(part => String(view[part]) !== String(seen[part]))} changed`);
		};
		if (await entry() !== left) {
			await page.goBack();
			await expect('Back', before);
			await page.goForward();
		}
		await page.reload();
		await expect('a reload', after);
	}
}
