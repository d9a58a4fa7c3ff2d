// The flame graph, callers on top. Only boxes wide enough to see are ever made.
import { entry, remembering } from './data.js';
import { el, link, percent } from './dom.js';
import { param, pathHref, viewLink } from './route.js';
import { periodOf } from './scene.js';

/** @import { Func, Stack } from './model.js' */
/** @import { Scene } from './scene.js' */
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
		`${percent(period, scene.period)} ${func.name}${inlined ? ' (inlined)' : ''}`);
	box.className = `${func.waits ? 'blocked' : func.system ? 'system' : ''} ${inlined ? 'inlined' : ''}`;
	// The tables lead to the same functions, without a thousand stops for the Tab key.
	box.tabIndex = -1;
	return box;
}

/** Row by row, so that the limits cut the deepest. @param {Scene} scene @param {number[]} zoom */
function layOutFlame(scene, zoom) {
	const stacks = scene.stacks.filter(({ frames }) => zoom.every((id, depth) => frames[depth]?.func.id === id));
	const whole = periodOf(stacks), boxes = [];
	let level = [{ stacks, ids: zoom.slice(0, -1), left: 0 }];
	for (let row = 0; level.length && row < FLAME_MOST_ROWS && boxes.length < FLAME_MOST_BOXES; row++) {
		const below = level.flatMap(parent => {
			let next = parent.left;
			return branchesAt(parent.stacks, parent.ids.length)
				.filter(branch => branch.period / whole >= FLAME_NARROWEST).map(branch => {
					const left = next, width = 100 * branch.period / whole;
					next += width;
					return { ...branch, ids: [...parent.ids, branch.func.id], row, left, width };
				});
		});
		boxes.push(...below);
		level = below;
	}
	return boxes;
}

const flameLayout = remembering((scene, zoom) => `${scene.key} ${zoom}`, layOutFlame);

/** @param {Scene} scene @param {number[]} zoom */
function drawFlame(scene, zoom) {
	const boxes = flameLayout(scene, zoom), canvas = el('div');
	for (const box of boxes)
		canvas.appendChild(flameBox(scene, box, box.ids)).style.cssText =
			`left:${box.left}%;width:${box.width}%;top:calc(${box.row}*var(--row))`;
	canvas.style.height = `calc(${(boxes.at(-1)?.row ?? 0) + 1}*var(--row))`;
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
	const bar = el('div', 'bar', el('h2', '', 'Flame graph'));
	if (zoom.length) {
		bar.append(viewLink({ zoom: '' }, 'Show all'), viewLink({ zoom: zoom.slice(0, -1).join('_') }, 'Up'));
		const func = scene.model.funcs[zoom[zoom.length - 1]];
		if (func)
			bar.append(link(pathHref([{ line: null, func }]), `Source of ${func.plain}`));
	} else {
		bar.append(el('span', 'faint', 'Click to zoom. Orange is your code; italics were inlined.'));
	}
	const section = el('section', '', bar, drawFlame(scene, zoom));
	markFound(section);
	return section;
}
