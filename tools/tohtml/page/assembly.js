// The assembly view: source and instructions side by side, tied by colour.
import { arrowCell, layOutJumps } from './arrows.js';
import { tally } from './costs.js';
import { entry, remembering } from './data.js';
import { bringIntoSight, el, percent, placeName, plural } from './dom.js';
import { calleePath, originPlace } from './leads.js';
import { columnHeadings, costCells, crumbs, isStrayLine, lineKey, lineRow, linkedRow, listFunction, listingNotes, listingTitle, nextRanked, strayNote } from './listing.js';
import { liesIn, loopRow, loopsIn, loopsOf, reasonsFor, remarkRow, remarksIn } from './loops.js';
import { Pane } from './pane.js';
import { encodePath, go, idParam, param, placeAt, record, stepParam, viewLink } from './route.js';
import { copyHolding, sampledCode, tieToLines } from './ties.js';

/** @import { Code, Origin } from './code.js' */
/** @import { Step } from './costs.js' */
/** @import { Listing } from './listing.js' */
/** @import { LoopCost } from './loops.js' */
/** @import { Scene } from './scene.js' */
/** @import { Copy } from './ties.js' */

/** Hues this far apart never repeat, and neighbours differ most. */
const GOLDEN_ANGLE = 137.5;

/** By row of the listing; -1 for one without instructions. @param {number[][]} ties @param {number} count */
function huesOf(ties, count) {
	const hues = new Float32Array(count).fill(-1);
	for (const rows of ties)
		for (const row of rows)
			hues[row] = 0;
	for (let row = 0, order = 0; row < count; row++)
		if (!hues[row])
			hues[row] = (200 + order++ * GOLDEN_ANGLE) % 360;
	return hues;
}

/** What no selection changes. `keys` has, for each node of the tree, its instruction if that is the host's. */
const hostCode = remembering((_, host) => host, (/** @type {Code} */ machine, /** @type {number} */ host) => {
	const instructions = machine.instructionsOf(host);
	const keys = machine.model.tree.keys(({ insn }) => insn >= 0 && machine.owners[insn] === host ? insn : -1);
	/** @type {Map<number, SVGElement>} */
	const arrows = new Map(), jumps = layOutJumps(instructions);
	return { instructions, keys, origins: instructions.map(({ index }) => machine.originsOf(index)), jumps,
		arrowsAt: (/** @type {number} */ at) => entry(arrows, at, () => arrowCell(jumps, at)) };
});

/** @param {Scene} scene @param {Listing} listing @param {number} host */
function arrangeCode(scene, listing, host) {
	const { instructions, keys, origins, jumps, arrowsAt } = hostCode(scene.code(), host);
	const costs = tally(scene.model, listing.kept, keys);
	const ties = tieToLines(scene.code(), listing, host, instructions, origins);
	const hues = huesOf(ties, listing.rows.length);
	return { instructions, ties, hues, jumps, arrowsAt, costs };
}

export const arrangedCode =
	remembering((scene, listing, host) => `${scene.key} ${encodePath(listing.path)} ${host}`, arrangeCode);

/** The nearest index that the list has. @param {unknown[]} list @param {number} index */
function within(list, index) {
	return Math.min(Math.max(index, 0), list.length - 1);
}

class SideBySide {
	/** @param {Scene} scene @param {Listing} listing @param {number} host */
	constructor(scene, listing, host) {
		this.model = scene.model;
		this.listing = listing;
		this.host = host;
		this.copies = sampledCode(scene.code(), listing).copies;
		this.isInlined = scene.model.funcs[host] !== listing.func;
		this.machine = scene.code();
		const { instructions, ties, hues, jumps, arrowsAt, costs } = arrangedCode(scene, listing, host);
		this.instructions = instructions;
		this.ties = ties;
		this.jumps = jumps;
		this.arrowsAt = arrowsAt;
		this.costs = costs;
		this.hues = hues;
		this.lit = -1;
		this.loopAt = loopsOf(scene.model).at;
		const loops = loopsIn(scene.model, listing).filter(({ loop }) => loop.host === host);
		const [loopId, insn] = ['loop', 'insn'].map(idParam);
		this.chosen = loops.find(({ loop }) => loop.id === loopId);
		/** The marked instruction and the marked row of the listing; either may be -1. */
		this.cursor = instructions.findIndex(({ index }) => index === insn);
		this.row = linkedRow(listing);
		this.note = param('insn') && !(insn in this.machine.owners) ? strayNote('machine instruction')
			: isStrayLine(scene.model, listing) ? strayNote('line') : null;
		if (this.note) {
			this.cursor = this.row = -1;
		} else if (this.cursor < 0) {
			this.cursor = this.hottest((rows, index) =>
				this.row >= 0 ? rows.includes(this.row) : !this.chosen || liesIn(this.loopAt(index), this.chosen.loop));
		}
		if (this.cursor >= 0 && !ties[this.cursor].includes(this.row))
			this.row = this.rowOf(this.cursor);
		/** For each of the listing's rows, its place in the pane. */
		this.places = new Int32Array(listing.rows.length);
		const items = this.sourceItems(scene, loops);
		const makeRow = (/** @type {typeof items[0]} */ item) => typeof item === 'number' ? this.sourceRow(item) : item();
		this.source = new Pane('source', items.length, place => makeRow(items[place]),
			rows => this.selectLine(within(listing.rows, this.row + rows)));
		this.code = new Pane('instructions', instructions.length, at => this.instructionRow(at),
			rows => this.select(within(instructions, this.cursor + rows)));
		this.status = Object.assign(el('div', 'status code'), { role: 'status' });
		this.element = el('div', 'split', columnHeadings('line', ''), this.source.element, columnHeadings('address', ''), this.code.element);
		this.element.dataset.func = String(listing.func.id);
		this.listen();
	}

	listen() {
		/** @param {string} type @param {(detail: number) => void} act */
		const on = (type, act) => this.element.addEventListener(type, event => act(/** @type {CustomEvent} */ (event).detail));
		on('step', direction => this.step(direction));
		on('hotter', direction => this.stepByCost(direction));
		on('shown', reveals => this.mark(this.cursor, this.row, Boolean(reveals)));
		this.element.onkeydown = ({ key, target }) => {
			if (key === 'Enter' && target === this.code.element)
				this.follow();
			else if (key === 'Enter' && target === this.source.element)
				this.code.element.focus();
		};
	}

	/**
	 * The source pane: rows of the listing, and what makes those between them. Loops that stand elsewhere come first.
	 * @param {Scene} scene @param {(LoopCost & {row: number})[]} loops
	 */
	sourceItems(scene, loops) {
		const remarks = remarksIn(scene, this.listing), byRow = new Map();
		for (const cost of loops)
			entry(byRow, cost.row, () => []).push(() => loopRow(scene, this.listing, cost));
		/** @type {(number | (() => HTMLElement))[]} */
		const items = byRow.get(-1) ?? [];
		for (let row = 0; row < this.listing.rows.length; row++) {
			if (byRow.has(row))
				items.push(...byRow.get(row));
			this.places[row] = items.push(row) - 1;
			remarks.get(row)?.forEach(remark => items.push(() => remarkRow(remark)));
		}
		return items;
	}

	/** The innermost of an instruction's rows, or -1. @param {number} at */
	rowOf(at) {
		return this.ties[at].at(-1) ?? -1;
	}

	/** The costliest instruction that passes the test, or -1. @param {(rows: number[], index: number) => boolean} wanted */
	hottest(wanted) {
		let best = -1, most = -1;
		this.instructions.forEach(({ index }, at) => {
			const rows = this.ties[at], total = this.costs.get(index)?.total ?? 0;
			if (total > most && wanted(rows, index) && (rows.length || !this.isInlined))
				[best, most] = [at, total];
		});
		return best;
	}

	/** It lights up with any of the rows, and has the colour of the last. @param {HTMLElement} element @param {number[]} rows */
	tie(element, rows) {
		const row = rows.at(-1) ?? -1;
		if (this.hues[row] >= 0) {
			element.classList.add('tied');
			element.classList.toggle('lit', rows.includes(this.lit));
			element.style.setProperty('--hue', String(this.hues[row]));
			element.dataset.row = rows.join(' ');
		}
		element.onpointermove = () => this.light(row);
		return element;
	}

	/** @param {number} row */
	light(row) {
		this.lit = row;
		for (const element of this.element.querySelectorAll('.tied'))
			element.classList.toggle('lit', element.matches(`[data-row~="${row}"]`));
	}

	/** @param {number} at  An instruction, or -1. @param {number} row  Of the listing, or -1. */
	mark(at, row, reveals = true) {
		[this.cursor, this.row] = [at, row];
		const place = this.places[row] ?? -1;
		this.source.mark(place);
		this.code.mark(at);
		this.source.reveal(reveals ? place : -1);
		this.code.reveal(reveals ? at : -1);
		this.light(row);
		if (at < 0 && row < 0)
			return;
		this.note?.remove();
		record({ insn: this.instructions[at]?.index ?? '', line: row < 0 ? '' : lineKey(this.listing.rows[row]),
			...this.copies.length > 1 && { copy: this.host } });
		this.tellMarked();
	}

	/** The panes cut long rows, so the marked ones are told in full. */
	tellMarked() {
		const listed = this.listing.rows[this.row], instruction = this.instructions[this.cursor];
		const { text, origins } = instruction ? this.machine.describe(instruction) : { text: 'This line has no instructions in this copy.', origins: [] };
		const origin = instruction ? this.originOf(this.cursor, origins) : this.otherCopyLink();
		if (instruction && origin instanceof HTMLAnchorElement)
			origin.id = 'origin';
		this.status.replaceChildren(el('div', '', listed?.file.text.get(listed.number)?.trim() ?? ''), el('div', '', `${text} `, origin));
	}

	/** To where the marked line was sampled, if anywhere. */
	otherCopyLink() {
		const copy = copyHolding(this.copies, this.row);
		return copy ? viewLink({ copy: copy.id, insn: '', loop: '' }, `It was sampled in ${copy.name}`) : null;
	}

	/** @param {number} at  An instruction, or -1. */
	select(at, row = at < 0 ? -1 : this.rowOf(at)) {
		if (at < 0 && row < 0)
			return;
		this.mark(at, row);
		bringIntoSight(this.code.rows.get(at) ?? this.source.rows.get(this.places[row]));
	}

	/** @param {number} row */
	selectLine(row) {
		this.select(this.hottest(rows => rows.includes(row)), row);
	}

	/** Along the marked jump or call, as a step that Back undoes. */
	follow() {
		if (this.cursor < 0)
			return;
		const jump = this.jumps.find(({ from }) => from === this.cursor);
		const path = jump ? null : calleePath(this.listing, this.instructions[this.cursor].index);
		if (jump && jump.to !== this.cursor) {
			record({}, true);
			this.select(jump.to);
		} else if (path) {
			go(placeAt(path, { view: 'assembly', from: param('from') }));
		} else {
			this.tellMarked();
			this.status.append(el('div', 'faint', 'This is no jump within the function, and no sampled call.'));
		}
	}

	/** To the next instruction in order of cost. @param {number} direction */
	stepByCost(direction) {
		const ranked = this.instructions.map(({ index }, at) => ({ at, total: this.costs.get(index)?.total ?? 0 }))
			.filter(({ total }) => total).sort((a, b) => b.total - a.total).map(({ at }) => at);
		this.select(nextRanked(ranked, this.cursor, direction));
		this.code.element.focus({ preventScroll: true });
	}

	/** To the next instruction that has cost. @param {number} direction */
	step(direction) {
		let at = this.cursor + direction;
		while (this.instructions[at] && !this.costs.has(this.instructions[at].index))
			at += direction;
		this.select(this.instructions[at] ? at : -1);
		this.code.element.focus({ preventScroll: true });
	}

	/** @param {number} row */
	sourceRow(row) {
		const element = lineRow(this.listing, row);
		element.onclick = () => this.selectLine(row);
		return this.tie(element, [row]);
	}

	/** The inlined line that the instruction came from; a link, if the page has its function. @param {number} at @param {Origin[]} origins */
	originOf(at, origins) {
		const listed = this.listing.rows[this.rowOf(at)], inner = origins[origins.length - 1];
		const depth = origins.map(({ file, number }) => file === listed?.file && number === listed.number).lastIndexOf(true);
		if (depth === origins.length - 1 || !inner.number)
			return null;
		const text = `${placeName(inner.file.path, inner.number)} ${inner.name}`, place = originPlace(this.model, this.listing.path, origins, depth);
		return Object.assign(place ? viewLink(place, text, `${text} (i)`) : el('span', '', text), { className: 'origin' });
	}

	/** @param {number} at */
	instructionRow(at) {
		const { index, target } = this.instructions[at], rows = this.ties[at];
		const { address, text, origins } = this.machine.describe(this.instructions[at]);
		const origin = this.originOf(at, origins);
		const isJump = target >= 0 && this.machine.owners[target] === this.machine.owners[index];
		const element = el('div', `row insn${!rows.length && this.isInlined ? ' foreign' : ''}`,
			...costCells(this.costs.get(index), this.listing.whole), el('span', 'address', address),
			this.arrowsAt(at), el('span', 'text', text), origin);
		element.title = [text, ...origins.map(({ file, number, name }) => `${placeName(file.path, number)} ${name}`),
			isJump ? 'Enter or a double click follows the jump' : ''].join('\n').trim();
		element.classList.toggle('in-loop', this.chosen !== undefined && liesIn(this.loopAt(index), this.chosen.loop));
		element.onclick = ({ target: clicked }) => clicked instanceof HTMLAnchorElement || this.select(at);
		element.ondblclick = () => this.follow();
		return this.tie(element, rows);
	}
}

/** @param {Copy[]} copies @param {Copy} chosen @param {number} whole */
function copyChooser(copies, chosen, whole) {
	const chooser = el('select', '', ...copies.map(({ id, name, period, hasCode }) =>
		new Option(`${percent(period, whole)} in ${name.slice(0, 70)}${hasCode ? '' : ' (no instructions)'}`, String(id), false, id === chosen.id)));
	return Object.assign(chooser, { id: 'copy', ariaLabel: 'Compiled copy', title: 'A call into another copy counts for that copy',
		onchange: () => go({ copy: chooser.value, loop: '', insn: '' }) });
}

/** The panes cut long rows, so the chosen loop is told in full above them. @param {Scene} scene @param {Listing} listing @param {LoopCost} cost */
function loopCaption(scene, listing, cost) {
	return el('div', 'chosen-loop', loopRow(scene, listing, cost), ...reasonsFor(scene, listing.path, cost.loop).map(remarkRow));
}

/** The one that the address names, or that holds its instruction or line; or else the costliest. @param {Code} machine @param {Listing} listing */
export function chosenCopy(machine, listing) {
	const { copies } = sampledCode(machine, listing);
	return copies.find(({ id }) => id === idParam('copy')) ?? copies.find(({ id }) => id === machine.owners[idParam('insn')]) ??
		copyHolding(copies, linkedRow(listing)) ?? copies.find(({ hasCode }) => hasCode) ?? copies.at(0);
}

/** If others of its binary were disassembled, the binary is not what is missing. @param {Code} machine @param {Copy} copy */
function missingCodeNote({ model: { funcs }, hosts }, { id }) {
	const { plain, dso } = funcs[id];
	return el('p', 'faint', `The page has no instructions for ${plain}. `, [...hosts].some(host => funcs[host].dso === dso)
		? `It is limited to ${plural(hosts.size, 'function')}, the hottest unless others were named. To get this one, make the page with --function.`
		: 'They come from asmannot, which needs the binary and may be limited to the hottest functions.');
}

/** @param {Scene} scene @param {Step[]} openPath  Shown as far as the marked line. */
export function assemblyView(scene, openPath) {
	const path = openPath.slice(0, stepParam('depth', openPath.length) + 1), { model } = scene, machine = scene.code();
	const listing = listFunction(scene, path), { copies } = sampledCode(machine, listing), copy = chosenCopy(machine, listing);
	const hasChoice = copy && (copies.length > 1 || model.funcs[copy.id] !== listing.func);
	const sides = copy?.hasCode ? new SideBySide(scene, listing, copy.id) : null;
	return el('div', '', crumbs(path, 'assembly'), el('section', 'panel',
		listingTitle(scene, listing, hasChoice ? copyChooser(copies, copy, listing.whole) : null, viewLink({ view: 'source' }, 'Source')),
		...listingNotes(listing), sides && model.data.skid && el('p', 'faint', model.data.skid),
		param('copy') && !model.funcs[idParam('copy')] && strayNote('compiled copy'),
		param('loop') && !loopsOf(model).all[idParam('loop')] && strayNote('loop'), sides?.note ?? null,
		sides?.chosen ? loopCaption(scene, listing, sides.chosen) : null,
		...sides ? [sides.element, sides.status] : copy ? [missingCodeNote(machine, copy)] : []));
}
