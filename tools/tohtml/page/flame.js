// The flame graph, callers on top. Only boxes wide enough to see are ever made.
import { entry } from './data.js';
import { el, link, percent } from './dom.js';
import { param, pathHref, viewLink } from './route.js';

/** @import { Func, Stack } from './model.js' */
/** @import { Scene } from './main.js' */
/** @typedef {{func: Func, inlined: boolean, period: number, stacks: Stack[]}} Branch */

const FLAME_NARROWEST = 0.004, FLAME_MOST_ROWS = 100, FLAME_MOST_BOXES = 1500;

/** @param {Stack[]} stacks @param {number} depth */
function branchesAt(stacks, depth) {
	/** @type {Map<Func, Branch>} */
	const branches = new Map();
	for (const stack of stacks) {
		const frame = stack.frames[depth];
		if (!frame)
			continue;
		const branch = entry(branches, frame.func,
			() => ({ func: frame.func, inlined: frame.inlined, period: 0, stacks: [] }));
		branch.period += stack.period;
		branch.stacks.push(stack);
	}
	return [...branches.values()].sort((a, b) => b.period - a.period);
}

/** @param {Scene} scene @param {Branch} branch @param {number[]} ids */
function flameBox(scene, { func, inlined, period }, ids) {
	const box = viewLink({ zoom: ids.join('_') }, func.plain,
		`${percent(period, scene.event.period)} ${func.name}${inlined ? ' (inlined)' : ''}`);
	box.className = `${func.system ? 'system' : ''} ${inlined ? 'inlined' : ''}`;
	// The tables lead to the same functions, without a thousand stops for the Tab key.
	box.tabIndex = -1;
	return box;
}

/** Row by row, so that the limits cut the deepest. @param {Scene} scene @param {Stack[]} stacks @param {number[]} zoom */
function drawFlame(scene, stacks, zoom) {
	const whole = stacks.reduce((sum, stack) => sum + stack.period, 0), canvas = el('div');
	let level = [{ stacks, ids: zoom.slice(0, -1), left: 0 }], row = 0, boxes = 0;
	for (; level.length && row < FLAME_MOST_ROWS && boxes < FLAME_MOST_BOXES; row++) {
		level = level.flatMap(parent => {
			let next = parent.left;
			return branchesAt(parent.stacks, parent.ids.length)
				.filter(branch => branch.period / whole >= FLAME_NARROWEST).map(branch => {
					const ids = [...parent.ids, branch.func.id], left = next, width = 100 * branch.period / whole;
					const box = canvas.appendChild(flameBox(scene, branch, ids));
					box.style.cssText = `left:${left}%;width:${width}%;top:calc(${row}*var(--row))`;
					next += width;
					return { stacks: branch.stacks, ids, left };
				});
		});
		boxes += level.length;
	}
	canvas.style.height = `calc(${level.length ? row : row - 1}*var(--row))`;
	return el('div', 'flame', canvas);
}

/** @param {ParentNode} within */
export function markFound(within) {
	const query = param('q').toLowerCase();
	for (const box of within.querySelectorAll('.flame a'))
		box.classList.toggle('found', query !== '' && (box.textContent ?? '').toLowerCase().includes(query));
}

/** @param {Scene} scene */
export function flameSection(scene) {
	const zoom = param('zoom') ? param('zoom').split('_').map(Number) : [];
	const stacks = scene.stacks.filter(({ frames }) => zoom.every((id, depth) => frames[depth]?.func.id === id));
	const bar = el('div', 'bar', el('h2', '', 'Flame graph'));
	if (zoom.length) {
		bar.append(viewLink({ zoom: '' }, 'Show all'), viewLink({ zoom: zoom.slice(0, -1).join('_') }, 'Up'));
		const func = scene.model.funcs[zoom[zoom.length - 1]];
		if (func)
			bar.append(link(pathHref([{ line: null, func }]), `Source of ${func.plain}`));
	} else {
		bar.append(el('span', 'faint', 'Click to zoom. Orange is your code; italics were inlined.'));
	}
	const section = el('section', '', bar, drawFlame(scene, stacks, zoom));
	markFound(section);
	return section;
}
