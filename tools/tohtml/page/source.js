// The source view: a function as it was written, whose calls open in place.
import { entry } from './data.js';
import { bringIntoSight, button, byId, el, link, percent, placeName, updateChildren } from './dom.js';
import { foldPrefix, isUnfolded, rowsInSight, runsOf, unfold, unfoldRows } from './folds.js';
import { columnHeadings, crumbs, isStrayLine, lineKey, lineRow, linkedRow, listFunction, listingNotes, listingTitle, nextRanked, strayNote } from './listing.js';
import { loopRow, loopsIn, remarkRow, remarksIn } from './loops.js';
import { aim, go, param, pathHref, placeAt, record, stepParam } from './route.js';

/** @import { Call, Step } from './costs.js' */
/** @import { Scene } from './scene.js' */

const UNFOLD_STEP = 200, MOST_CALLS = 6, MOST_CALLERS = 6;
/** The share of a folded function from which a loop's line is shown. */
const LOOP_IN_SIGHT = 0.01;

/** Keeps a row at its height in the window while others come and go. @param {() => Element | undefined} row @param {() => void} change */
function holdStill(row, change) {
	const top = () => row()?.getBoundingClientRect().top ?? 0, before = top();
	change();
	scrollBy(0, top() - before);
}

/** The open calls, and the one line that is marked among them. */
class Panels {
	/** @param {Scene} scene @param {Step[]} path */
	constructor(scene, path) {
		this.scene = scene;
		this.path = path;
		const from = stepParam('from', path.length);
		record({ from: from || '' });
		this.depth = Math.max(from, stepParam('depth', path.length));
		const listing = listFunction(scene, path.slice(0, this.depth + 1));
		const linked = linkedRow(listing);
		this.note = isStrayLine(scene.model, listing) ? strayNote('line') : null;
		this.row = linked >= 0 || this.note ? linked : listing.hotRows()[0] ?? -1;
		/** By depth. @type {Panel[]} */
		this.open = [];
		this.element = new Panel(this, from).element;
		this.mark(this.depth, this.row);
	}

	/** @param {number} depth @param {number} row  Or -1. */
	mark(depth, row) {
		[this.depth, this.row] = [depth, row];
		const panel = this.open[depth];
		this.element.querySelector('.marked')?.classList.remove('marked');
		panel.lineRows.get(row)?.classList.add('marked');
		this.open.forEach(other => aim(other.assemblyLink,
			other === panel ? { view: 'assembly' } : placeAt(other.listing.path, { view: 'assembly' })));
		if (row < 0)
			return;
		const line = lineKey(panel.listing.rows[row]), step = depth < this.path.length - 1 ? String(depth) : '';
		if (step !== param('depth'))
			record({ depth: step, insn: '', copy: '', loop: '' });
		if (line !== param('line'))
			record({ line, insn: '', copy: '', loop: '' });
		this.note?.remove();
	}

	/** Gives the mark the focus as well. @param {number} depth @param {number} row */
	moveTo(depth, row) {
		const element = this.open[depth].lineRows.get(row);
		this.mark(depth, row);
		element?.focus({ preventScroll: true });
		bringIntoSight(element);
	}

	/** To the marked function's next line in order of cost. @param {number} direction */
	stepByCost(direction) {
		const panel = this.open[this.depth], row = nextRanked(panel.listing.hotRows(), this.row, direction);
		this.row = row;
		if (!panel.lineRows.has(row))
			panel.draw();
		this.moveTo(this.depth, row);
		panel.lineRows.get(row)?.scrollIntoView({ block: 'center' });
	}
}

class Panel {
	/** Shows one step of the path, with the rest open inside it. @param {Panels} panels @param {number} depth */
	constructor(panels, depth) {
		this.panels = panels;
		this.depth = depth;
		this.scene = panels.scene;
		this.listing = listFunction(this.scene, panels.path.slice(0, depth + 1));
		this.loops = loopsIn(this.scene.model, this.listing);
		/** Those in sight, by row of the listing. @type {Map<number, HTMLElement>} */
		this.lineRows = new Map();
		/** By row, the elements that go with it: its loops, itself, its calls and remarks. @type {Map<number, Element[]>} */
		this.drawn = new Map();
		this.remarks = remarksIn(this.scene, this.listing);
		this.assemblyLink = link('', 'Assembly');
		this.head = [this.title(), ...listingNotes(this.listing), columnHeadings('line', ''),
			...this.loops.filter(({ loop, row }) => row < 0 && loop.holders.includes(this.listing.func.plain)).map(cost => loopRow(this.scene, this.listing, cost))];
		this.element = el('section', 'panel');
		this.element.dataset.func = String(this.listing.func.id);
		panels.open[depth] = this;
		this.draw();
	}

	title() {
		const { path, func } = this.listing;
		return listingTitle(this.scene, this.listing,
			this.depth > 0 && link(pathHref(path, { from: this.depth }), 'Only this call'),
			this.depth > 0 && link(pathHref([{ line: null, func }]), 'All calls'), this.assemblyLink);
	}

	/** @returns {Step | undefined} */
	get openCall() {
		return this.panels.path[this.depth + 1];
	}

	/** The row whose call is open, or -1. */
	get callRow() {
		const called = this.openCall?.line;
		return called ? this.listing.rows.findIndex(({ line }) => line === called) : -1;
	}

	/** The open call is among them even if no selected sample passes through it. @param {number} row  Or -1, for a line that has none. @returns {Call[]} */
	callsOn(row) {
		const listed = this.listing.rows[row], sampled = listed ? this.listing.callsOn(listed) : [], { line, func } = this.openCall ?? {};
		const isMissing = line && func && (listed ? listed.line === line : this.callRow < 0) && !sampled.some(call => call.func === func);
		return isMissing ? [...sampled, { line, func, inlined: false, total: 0, until: 0 }] : sampled;
	}

	draw() {
		const { panels, listing } = this;
		const loops = this.loops.filter(({ total, row }) => row >= 0 && total >= LOOP_IN_SIGHT * listing.kept.period);
		const shown = rowsInSight(listing, loops.map(({ row }) => row), [panels.depth === this.depth ? panels.row : -1, this.callRow]);
		updateChildren(this.element,
			[...this.head, ...runsOf(shown).flatMap(({ start, end, isShown }) => isShown ? this.lines(start, end) : this.fold(start, end)),
				...entry(this.drawn, -1, () => this.calls(-1))]);
	}

	/** When the keys reach the element, the row gets the mark. @template {HTMLElement} Stop @param {number} row @param {Stop} element */
	marking(row, element) {
		element.addEventListener('reached', () => this.panels.mark(this.depth, row));
		return element;
	}

	/** A long fold opens from either end. @param {number} start @param {number} end */
	fold(start, end) {
		const rows = this.listing.rows.slice(start, end), isLast = end === this.listing.rows.length;
		const hottest = rows.reduce((most, row) => Math.max(most, row.cost?.total ?? 0), 0);
		const text = `${rows.length} lines${hottest > 0 ? `, the hottest ${percent(hottest, this.listing.whole)}` : ''}`;
		/** @param {string} label @param {() => boolean} isUpward */
		const opener = (label, isUpward) => this.marking(start - 1, button('row fold', () => isUpward()
			? this.openFold(Math.max(start, end - UNFOLD_STEP), end, end, end - 1)
			: this.openFold(start, Math.min(end, start + UNFOLD_STEP), start - 1, start), label));
		const isAboveMark = () => !isLast && end <= (this.panels.depth === this.depth ? this.panels.row : this.callRow);
		if (rows.length <= UNFOLD_STEP)
			return [opener(`⋯ ${text}`, isAboveMark)];
		return [opener(`↓ The first ${UNFOLD_STEP} of ${text}`, () => false), ...isLast ? [] : [opener(`↑ The last ${UNFOLD_STEP}`, () => true)]];
	}

	/** @param {number} start @param {number} end @param {number} still  The row that must not move. @param {number} next  The row to mark. */
	openFold(start, end, still, next) {
		unfoldRows(this.listing, start, end);
		this.redraw(still);
		this.panels.moveTo(this.depth, next);
	}

	/** @param {number} still  The row that must not move. */
	redraw(still) {
		holdStill(() => this.lineRows.get(still), () => {
			this.draw();
			this.panels.mark(this.panels.depth, this.panels.row);
		});
	}

	/** @param {number} start @param {number} end */
	lines(start, end) {
		return Array.from({ length: end - start }, (_, i) => start + i).flatMap(row => entry(this.drawn, row, () => [
			...this.loops.filter(cost => cost.row === row).map(cost => this.marking(row, loopRow(this.scene, this.listing, cost))),
			this.line(row), ...this.calls(row), ...(this.remarks.get(row) ?? []).map(remarkRow)]));
	}

	/** @param {number} row */
	line(row) {
		const listed = this.listing.rows[row], element = lineRow(this.listing, row);
		const mark = () => this.panels.mark(this.depth, row);
		this.lineRows.set(row, element);
		element.classList.toggle('costly', listed.cost !== undefined);
		element.onkeydown = event => {
			if (event.key !== 'Enter')
				return;
			event.preventDefault();
			mark();
			if (this.callsOn(row).length)
				/** @type {HTMLElement} */ (element.nextElementSibling).click();
			else
				go({ view: 'assembly' });
		};
		return Object.assign(this.marking(row, element), { id: `line-${this.depth}-${lineKey(listed)}`, tabIndex: -1, onclick: mark });
	}

	/** @param {number} row */
	calls(row) {
		const listed = this.listing.rows[row], all = this.callsOn(row);
		if (!all.length)
			return [];
		const indent = /^\s*/.exec(listed?.file.text.get(listed.number) ?? '')?.[0].replaceAll('\t', ' '.repeat(8)).length;
		const part = `${foldPrefix(this.listing)}calls${all[0].line.id}`;
		const opened = all.findIndex(({ line, func }) => line === this.openCall?.line && func === this.openCall.func);
		if (opened >= MOST_CALLS)
			unfold(part);
		const shown = all.length <= MOST_CALLS || isUnfolded(part) ? all : all.slice(0, MOST_CALLS);
		const calls = shown.flatMap((call, i) => {
			const toggle = this.callToggle(call, row, i === opened);
			toggle.style.setProperty('--indent', `${Math.min(indent ?? 0, 40)}ch`);
			return i === opened ? [toggle, (this.panels.open[this.depth + 1] ?? new Panel(this.panels, this.depth + 1)).element] : [toggle];
		});
		if (shown.length < all.length) {
			calls.push(button('row fold', () => {
				unfold(part);
				this.drawn.delete(row);
				this.redraw(row);
				this.panels.moveTo(this.depth, row);
				byId(this.callId(all[MOST_CALLS])).focus({ preventScroll: true });
			}, `⋯ ${all.length - MOST_CALLS} more calls`));
		}
		return calls;
	}

	/** @param {Call} call */
	callId({ line, func }) {
		return `call-${this.depth}-${line.id}-${func.id}`;
	}

	/** @param {Call} call @param {number} row @param {boolean} isOpen */
	callToggle(call, row, isOpen) {
		const { func, inlined, total } = call;
		const toggle = button('row call', () => this.toggleCall(call, row, isOpen),
			el('span', 'name', func.plain), el('span', 'faint', percent(total, this.listing.whole), inlined && ' inlined'));
		toggle.dataset.func = String(func.id);
		return Object.assign(this.marking(row, toggle), { id: this.callId(call), title: func.name, ariaExpanded: String(isOpen) });
	}

	/** The mark goes to an opened call's hottest line, and back to the caller when it closes. @param {Call} call @param {number} row @param {boolean} isOpen */
	toggleCall(call, row, isOpen) {
		const { panels } = this;
		this.drawn.delete(this.callRow);
		this.drawn.delete(row);
		panels.path = isOpen ? this.listing.path : [...this.listing.path, { line: call.line, func: call.func }];
		panels.open.length = this.depth + 1;
		panels.depth = panels.path.length - 1;
		panels.row = isOpen ? row : listFunction(this.scene, panels.path).hotRows()[0] ?? -1;
		record(placeAt(panels.path, { from: param('from') }), true);
		this.redraw(row);
		(document.getElementById(this.callId(call)) ?? this.assemblyLink).focus({ preventScroll: true });
		panels.moveTo(panels.depth, panels.row);
	}
}

/** @param {Scene} scene @param {Step[]} path */
function callerList(scene, path) {
	const listing = listFunction(scene, path), { kept, func } = listing, callers = listing.callers();
	/** @param {Call} caller */
	const item = caller => el('span', '', ' ',
		link(pathHref([{ line: null, func: caller.func }, { line: caller.line, func }], { depth: 0, line: caller.line.id }),
			caller.func.plain + (caller.line.number ? `:${caller.line.number}` : ''),
			placeName(caller.line.file.path, caller.line.number)),
		` ${percent(caller.total, kept.period)} `);
	const shown = isUnfolded('callers') ? callers : callers.slice(0, MOST_CALLERS);
	const more = button('', () => {
		const rest = callers.slice(MOST_CALLERS).map(item);
		unfold('callers');
		more.replaceWith(...rest);
		rest[0].querySelector('a')?.focus();
	}, `${callers.length - MOST_CALLERS} more`);
	return callers.length > 0 && el('p', 'callers faint', 'Called from', ...shown.map(item), shown.length < callers.length && more);
}

/** @param {Scene} scene @param {Step[]} path */
export function sourceView(scene, path) {
	const top = path.slice(0, stepParam('from', path.length) + 1), panels = new Panels(scene, path);
	const view = el('div', '', top.length > 1 ? crumbs(top, 'source') : callerList(scene, top), panels.note, panels.element);
	view.addEventListener('hotter', event => panels.stepByCost(/** @type {CustomEvent} */ (event).detail));
	return view;
}
