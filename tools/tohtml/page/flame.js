// The flame graph, callers on top. Only boxes wide enough to see are ever made.
import { decodeChain, encodeChain, foldLibraries, nodesBelow } from './chain.js';
import { entry, remembering } from './data.js';
import { el, eventAmount, link, percent } from './dom.js';
import { go, param, pathHref, viewLink } from './route.js';
import { currentSearch } from './table.js';

/** @import { Chain } from './chain.js' */
/** @import { Step } from './costs.js' */
/** @import { Func } from './model.js' */
/** @import { Scene } from './scene.js' */
/**
 * @typedef {{funcs: Func[], inlined: boolean, period: number, nodes: number[]}} Branch  A chain, and the
 *   nodes at which it ends.
 * @typedef {Branch & {left: number, width: number}} Box
 */

const FLAME_NARROWEST = 0.004, FLAME_MOST_ROWS = 100, FLAME_MOST_BOXES = 1500, CHAIN_NAMES_SHOWN = 5;

/** @param {Scene} scene @param {Branch} parent @param {boolean} folded */
function branchesOf(scene, parent, folded) {
	/** @type {Map<Func, Branch>} */
	const branches = new Map(), { frames, end } = scene.tree;
	const below = parent.funcs.length ? parent.nodes.filter(node => end[node] > node + 1).flatMap(node => nodesBelow(scene, node, folded)) : scene.roots;
	for (const node of below) {
		const { func, inlined } = frames[node];
		const branch = entry(branches, func, () => ({ funcs: [...parent.funcs, func], inlined, period: 0, nodes: [] }));
		branch.period += scene.total[node];
		branch.nodes.push(node);
	}
	return [...branches.values()].sort((a, b) => b.period - a.period);
}

/**
 * The zoom's chain at full width, then row by row, so that the limits cut the deepest.
 * @param {Scene} scene @param {Chain} zoom @returns {Box[]}
 */
function layOutFlame(scene, { funcs, folded }) {
	/** @type {Box} */
	let top = { funcs: [], inlined: false, period: scene.period, nodes: [], left: 0, width: 100 };
	const boxes = [];
	for (const func of funcs) {
		const branch = branchesOf(scene, top, folded).find(below => below.funcs.at(-1) === func);
		if (!branch)
			return [];
		boxes.push(top = { ...top, ...branch });
	}
	for (let row = 0, level = [top]; level.length && row < FLAME_MOST_ROWS && boxes.length < FLAME_MOST_BOXES; row++) {
		level = level.flatMap(parent => {
			let next = parent.left;
			return branchesOf(scene, parent, folded).filter(branch => branch.period / top.period >= FLAME_NARROWEST).map(branch => {
				const left = next, width = 100 * branch.period / top.period;
				next += width;
				return { ...branch, left, width };
			});
		});
		boxes.push(...level);
	}
	return boxes;
}

const flameLayout = remembering((scene, zoom) => `${scene.key} ${encodeChain(zoom)}`, layOutFlame);

/** @param {Scene} scene @param {Chain} zoom @param {Box} box */
function flameBox(scene, zoom, { funcs, inlined, period, left, width }) {
	const row = funcs.length - 1, func = funcs[row], chain = encodeChain({ ...zoom, funcs });
	const box = viewLink({ zoom: chain }, func.plain,
		`${percent(period, scene.period)} ${func.name}${inlined ? ' (inlined)' : ''}\n${eventAmount(period, scene.event)} of ${scene.event.name}`);
	box.className = `${func.waits ? 'blocked' : func.system ? 'system' : ''} ${inlined ? 'inlined' : ''} ${funcs.length < zoom.funcs.length ? 'caller' : ''}`;
	box.style.cssText = `left:${left}%;width:${width}%;top:calc(${row}*var(--row))`;
	Object.assign(box.dataset, { func: func.id, path: chain });
	return Object.assign(box, { id: `flame-${chain}`, tabIndex: -1 });
}

/** Where an arrow key leads; the boxes are in reading order. @param {Box[]} boxes @param {number} at @param {string} key */
function boxTowards(boxes, at, key) {
	const { funcs } = boxes[at];
	/** @param {number} rows */
	const inLine = rows => boxes.findIndex(box =>
		box.funcs.length === funcs.length + rows && box.funcs.every((func, i) => func === (funcs[i] ?? func)));
	/** @param {number} step */
	const beside = step => boxes[at + step]?.funcs.length === funcs.length ? at + step : -1;
	return { ArrowUp: inLine(-1), ArrowDown: inLine(1), ArrowLeft: beside(-1), ArrowRight: beside(1) }[key];
}

/** The graph is one stop for the Tab key; the arrows move within it. @param {Scene} scene @param {Chain} zoom @param {Box[]} boxes */
function drawFlame(scene, zoom, boxes) {
	const links = boxes.map(box => flameBox(scene, zoom, box)), canvas = el('div', '', ...links), flame = el('div', 'flame', canvas);
	canvas.style.height = `calc(${boxes.at(-1)?.funcs.length}*var(--row))`;
	links[Math.max(0, zoom.funcs.length - 1)].tabIndex = 0;
	// The second click of a double click would land on a box of the new graph.
	flame.onclick = event => event.detail < 2;
	flame.onkeydown = event => {
		const at = links.findIndex(box => box === event.target);
		const next = at < 0 || event.altKey ? undefined : boxTowards(boxes, at, event.key);
		if (next !== undefined) {
			event.preventDefault();
			links[next]?.focus();
		} else if (event.key === 'Escape') {
			go({ zoom: encodeChain({ ...zoom, funcs: [] }) });
		}
	};
	flame.dataset.scroll = 'flame';
	const caption = el('p', 'flame-caption code');
	flame.addEventListener('focusin', ({ target }) => {
		const box = boxes[links.findIndex(other => other === target)];
		caption.textContent = box ? `${percent(box.period, scene.period)}, ${eventAmount(box.period, scene.event)}: ${box.funcs.at(-1)?.plain}` : '';
	});
	flame.addEventListener('focusout', () => caption.replaceChildren());
	return el('div', '', caption, flame);
}

/** @param {ParentNode} within */
export function markFound(within) {
	const matches = currentSearch();
	for (const box of within.querySelectorAll('.flame a'))
		box.classList.toggle('found', matches?.(box.textContent ?? '') ?? false);
}

/** What is zoomed into, and the ways on from there. @param {Scene} scene @param {Chain} zoom @param {Box | undefined} box */
function zoomActions(scene, zoom, box) {
	const func = zoom.funcs[zoom.funcs.length - 1];
	/** @param {Func[]} funcs @param {string} text */
	const zoomLink = (funcs, text) => viewLink({ zoom: encodeChain({ ...zoom, funcs }) }, text);
	return [zoomLink([], 'Show all'), zoomLink(zoom.funcs.slice(0, -1), 'Up'),
		el('strong', '', `${percent(box?.period ?? 0, scene.period)} of ${scene.event.name}`),
		Object.assign(link(pathHref([{ line: null, func, chain: zoom }]), `Source of ${func.plain}`), { className: 'hint' })];
}

/** The zoom's costliest stack, with libraries folded if they are not, and the reverse. @param {Scene} scene @param {Chain} zoom @param {Box | undefined} box @returns {Chain} */
function refolded({ tree: { frames, parent }, total }, { folded }, box) {
	const stack = [];
	for (let node = box?.nodes.reduce((a, b) => total[b] > total[a] ? b : a) ?? -1; node >= 0; node = parent[node])
		stack.unshift(frames[node].func);
	return { funcs: folded ? stack : foldLibraries(stack), folded: !folded };
}

/** @param {Scene} scene */
export function flameSection(scene) {
	const { model } = scene, hasOwn = model.funcs.some(func => !func.system), named = decodeChain(model, param('zoom'));
	const zoom = named ?? { funcs: [], folded: hasOwn }, boxes = flameLayout(scene, zoom);
	const folding = viewLink({ zoom: encodeChain(refolded(scene, zoom, boxes[zoom.funcs.length - 1])) }, zoom.folded ? 'Unfold libraries' : 'Fold libraries');
	const section = el('section', '',
		el('div', 'bar flame-bar', el('h2', '', 'Flame graph'),
			...zoom.funcs.length ? zoomActions(scene, zoom, boxes[zoom.funcs.length - 1])
			: [el('span', 'faint hint', 'Click to zoom, or press f. Orange is your code; italics were inlined.')],
			hasOwn && Object.assign(folding, { id: 'folding' })),
		!named && param('zoom') && el('p', 'note', 'The link names a frame that this page does not have.'),
		boxes.length ? drawFlame(scene, zoom, boxes) : el('p', 'note', zoom.funcs.length || !scene.roots.length
			? `No selected sample of ${scene.event.name} ${zoom.funcs.length ? 'passes through this frame' : 'is left to draw'}.`
			: 'Every frame is too narrow to draw.'));
	markFound(section);
	return section;
}

/** Heads a function that was opened from its box. @param {Chain} chain @param {Step[]} path */
export function chainNote({ funcs }, [first, ...rest]) {
	const names = funcs.map(func => func.plain), cut = names.length > CHAIN_NAMES_SHOWN;
	return el('p', 'chain', 'Only as ',
		Object.assign(el('span', 'code', cut && '… › ', names.slice(-CHAIN_NAMES_SHOWN).join(' › ')), { title: names.join(' › ') }), ' ',
		link(pathHref([{ ...first, chain: undefined }, ...rest], { view: param('view') }), 'All callers'));
}
