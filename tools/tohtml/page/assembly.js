// The assembly view: source and instructions side by side, tied by colour.
import { arrowCell, layOutJumps } from './arrows.js';
import { tally } from './costs.js';
import { entry, remembering } from './data.js';
import { el, link, percent, placeName } from './dom.js';
import { columnHeadings, costCells, crumbs, lineRow, listFunction, listingNotes, listingTitle } from './listing.js';
import { liesIn, loopRow, loopsIn, loopsOf, reasonsFor, remarkRow, remarksOn, startsOn } from './loops.js';
import { Pane } from './pane.js';
import { encodePath, go, param, pathHref } from './route.js';

/** @import { Code, Origin } from './code.js' */
/** @import { Step } from './costs.js' */
/** @import { Listing } from './listing.js' */
/** @import { LoopCost } from './loops.js' */
/** @import { Scene } from './scene.js' */

/** Hues this far apart never repeat, and neighbours differ most. */
const GOLDEN_ANGLE = 137.5;

/**
 * For each instruction, the listing's row that it belongs to (or -1), and how deep that is among
 * its origins. Inlined code belongs to the line that called it.
 * @param {Listing} listing @param {Origin[][]} originsByInstruction
 */
function tieToLines({ rows }, originsByInstruction) {
	/** @type {Map<object, Map<number, number>>} */
	const files = new Map();
	rows.forEach(({ file, number }, row) => number && entry(files, file, () => new Map()).set(number, row));
	return originsByInstruction.map(origins => {
		for (let depth = 0; depth < origins.length; depth++) {
			const row = files.get(origins[depth].file)?.get(origins[depth].number);
			if (row !== undefined)
				return { row, depth };
		}
		return { row: -1, depth: -1 };
	});
}

/** What no selection changes. */
const hostCode = remembering((_, host) => host, (/** @type {Code} */ machine, /** @type {number} */ host) => {
	const instructions = machine.instructionsOf(host);
	return { instructions, origins: instructions.map(({ index }) => machine.originsOf(index)), jumps: layOutJumps(instructions) };
});

/** @param {Scene} scene @param {Listing} listing @param {number} host */
function arrangeCode(scene, listing, host) {
	const { instructions, origins, jumps } = hostCode(scene.code(), host);
	const ties = tieToLines(listing, origins);
	const hues = new Map([...new Set(ties.map(tie => tie.row))].filter(row => row >= 0)
		.sort((a, b) => a - b).map((row, order) => [row, (200 + order * GOLDEN_ANGLE) % 360]));
	return { instructions, ties, hues, jumps,
		costs: tally(scene.model, listing.kept.stacks, frame => frame.insn, listing.kept.depths) };
}

export const arrangedCode =
	remembering((scene, listing, host) => `${scene.key} ${encodePath(listing.path)} ${host}`, arrangeCode);

class SideBySide {
	/** @param {Scene} scene @param {Listing} listing @param {number} host */
	constructor(scene, listing, host) {
		this.listing = listing;
		this.isInlined = scene.model.funcs[host] !== listing.func;
		this.machine = scene.code();
		const { instructions, ties, hues, jumps, costs } = arrangedCode(scene, listing, host);
		this.instructions = instructions;
		this.ties = ties;
		this.jumps = jumps;
		this.costs = costs;
		this.hues = hues;
		this.lit = -1;
		this.loopAt = loopsOf(scene.model).at;
		const loops = loopsIn(scene.model, listing).filter(({ loop }) => loop.host === host);
		this.chosen = loops.find(({ loop }) => String(loop.id) === param('loop'));
		this.cursor = this.hottest((_, index) => !this.chosen || liesIn(this.loopAt(index), this.chosen.loop));
		/** For each of the listing's rows, its place in the pane. @type {number[]} */
		this.places = [];
		const makers = this.sourceRows(scene, loops);
		this.source = new Pane(makers.length, place => makers[place]());
		this.code = new Pane(this.instructions.length, at => this.instructionRow(at));
		this.element = el('div', 'split', columnHeadings('line', ''), columnHeadings('address', ''),
			this.source.element, this.code.element);
		this.element.addEventListener('step', event => this.step(/** @type {CustomEvent} */ (event).detail));
		this.element.addEventListener('shown', () => this.select(this.cursor));
	}

	/**
	 * What makes each row of the source pane. Loops that stand elsewhere, as inlined ones do, come first.
	 * @param {Scene} scene @param {LoopCost[]} loops
	 */
	sourceRows(scene, loops) {
		const { rows } = this.listing;
		/** @param {LoopCost} cost @returns {() => HTMLElement} */
		const loopMaker = cost => () => loopRow(scene, this.listing, cost);
		const makers = loops.filter(({ loop }) => !rows.some(listed => startsOn(loop, listed))).map(loopMaker);
		rows.forEach((listed, row) => {
			makers.push(...loops.filter(({ loop }) => startsOn(loop, listed)).map(loopMaker));
			this.places.push(makers.length);
			makers.push(() => this.sourceRow(row),
				...remarksOn(scene, this.listing, listed).map(remark => () => remarkRow(remark)));
		});
		return makers;
	}

	/** The costliest instruction that passes the test, or -1. @param {(row: number, index: number) => boolean} wanted */
	hottest(wanted) {
		let best = -1, most = -1;
		this.instructions.forEach(({ index }, at) => {
			const { row } = this.ties[at], total = this.costs.get(index)?.total ?? 0;
			if (total > most && wanted(row, index) && (row >= 0 || !this.isInlined))
				[best, most] = [at, total];
		});
		return best;
	}

	/** @param {HTMLElement} element @param {number} row */
	tie(element, row) {
		if (this.hues.has(row)) {
			element.classList.add('tied');
			element.classList.toggle('lit', row === this.lit);
			element.style.setProperty('--hue', String(this.hues.get(row)));
			element.dataset.row = String(row);
		}
		element.onpointermove = () => this.light(row);
		return element;
	}

	/** @param {number} row */
	light(row) {
		this.lit = row;
		for (const element of this.element.querySelectorAll('.tied'))
			element.classList.toggle('lit', element.getAttribute('data-row') === String(row));
	}

	/** @param {number} at  An instruction, or -1. */
	select(at) {
		if (at < 0)
			return;
		this.cursor = at;
		this.light(this.ties[at].row);
		this.source.reveal(this.places[this.ties[at].row] ?? -1);
		this.code.reveal(at);
		this.code.rows.get(at)?.focus({ preventScroll: true });
	}

	/** To the next instruction that has cost. @param {number} direction */
	step(direction) {
		let at = this.cursor + direction;
		while (this.instructions[at] && !this.costs.has(this.instructions[at].index))
			at += direction;
		this.select(this.instructions[at] ? at : -1);
	}

	/** @param {number} row */
	sourceRow(row) {
		const element = lineRow(this.listing, this.listing.rows[row]);
		element.onclick = () => this.code.reveal(this.hottest(other => other === row));
		return this.tie(element, row);
	}

	/** @param {number} at */
	instructionRow(at) {
		const { index, target } = this.instructions[at], { row, depth } = this.ties[at];
		const { address, text, origins } = this.machine.describe(this.instructions[at]);
		const inner = origins[origins.length - 1];
		const origin = depth < origins.length - 1 && inner.number > 0 &&
			el('span', 'origin', `${placeName(inner.file.path, inner.number)} ${inner.name}`);
		const jump = target < 0 ? undefined : this.jumps.find(({ from }) => from === at);
		const element = el('div', `row insn${row < 0 && this.isInlined ? ' foreign' : ''}`,
			...costCells(this.costs.get(index), this.listing.whole), el('span', 'address', address),
			arrowCell(this.jumps, at), el('span', 'text', text), origin);
		element.title = [text, ...origins.map(({ file, number, name }) => `${placeName(file.path, number)} ${name}`),
			jump ? 'Double-click to follow the jump' : ''].join('\n').trim();
		element.classList.toggle('in-loop', this.chosen !== undefined && liesIn(this.loopAt(index), this.chosen.loop));
		element.tabIndex = -1;
		element.onclick = () => this.select(at);
		element.ondblclick = () => this.select(jump?.to ?? -1);
		return this.tie(element, row);
	}
}

/** @param {{id: number, name: string, period: number}[]} hosts @param {number} chosen @param {number} whole */
function hostChooser(hosts, chosen, whole) {
	const chooser = el('select', '', ...hosts.map(({ id, name, period }) =>
		new Option(`${percent(period, whole)} in ${name.slice(0, 70)}`, String(id), false, id === chosen)));
	return Object.assign(chooser, { id: 'copy', ariaLabel: 'Compiled copy', onchange: () => go({ copy: chooser.value, loop: '' }) });
}

/** The panes cut long rows, so the chosen loop is told in full above them. @param {Scene} scene @param {Listing} listing @param {LoopCost} cost */
function loopCaption(scene, listing, cost) {
	return el('div', 'chosen-loop', loopRow(scene, listing, cost), ...reasonsFor(scene, listing.path, cost.loop).map(remarkRow));
}

/** @param {Scene} scene @param {Step[]} path */
export function assemblyView(scene, path) {
	const listing = listFunction(scene, path), hosts = scene.code().hostsOf(listing.kept);
	const host = hosts.find(({ id }) => String(id) === param('copy')) ?? hosts[0];
	const hasChoice = host && (hosts.length > 1 || scene.model.funcs[host.id] !== listing.func);
	const sides = host ? new SideBySide(scene, listing, host.id) : null;
	return el('div', '', crumbs(path, 'assembly'), el('section', 'panel',
		listingTitle(scene, listing, hasChoice && hostChooser(hosts, host.id, listing.whole), link(pathHref(path), 'Source')),
		...listingNotes(listing), host && scene.model.data.skid && el('p', 'faint', scene.model.data.skid),
		sides?.chosen ? loopCaption(scene, listing, sides.chosen) : null,
		sides?.element ?? el('p', 'faint', 'The page has no instructions for this function. They come from asmannot, which needs the binary.')));
}
