// The source view: a function as it was written, whose calls open in place.
import { callersOf } from './costs.js';
import { button, el, link, percent, placeName } from './dom.js';
import { columnHeadings, crumbs, lineRow, listFunction, listingNotes, listingTitle } from './listing.js';
import { loopRow, loopsIn, remarkRow, remarksOn, startsOn } from './loops.js';
import { encodePath, param, pathHref, record } from './route.js';

/** @import { Call, Step } from './costs.js' */
/** @import { Listed, Listing } from './listing.js' */
/** @import { Scene } from './scene.js' */

const FOLD_OVER = 80, FOLD_CONTEXT = 2, FOLD_SHORTEST = 4, UNFOLD_STEP = 200;
const MOST_HOT_LINES = 40, MOST_CALLS = 6, MOST_CALLERS = 6;
/** The share of a folded function from which a loop's line is shown. */
const LOOP_IN_SIGHT = 0.01;

/** Which rows of a long function to show at first. @param {Listing} listing @param {(row: Listed) => boolean} pinned */
function rowsInSight({ rows }, pinned) {
	if (rows.length <= FOLD_OVER)
		return rows.map(() => true);
	const hot = new Set(rows.filter(row => row.cost)
		.sort((a, b) => (b.cost?.total ?? 0) - (a.cost?.total ?? 0)).slice(0, MOST_HOT_LINES));
	const shown = rows.map(() => false);
	rows.forEach((row, i) => {
		if (i === 0 || hot.has(row) || pinned(row))
			shown.fill(true, Math.max(0, i - FOLD_CONTEXT), i + FOLD_CONTEXT + 1);
	});
	return shown;
}

class Panel {
	/** Shows path[depth], with the rest of the path open inside it. @param {Scene} scene @param {Step[]} path @param {number} depth */
	constructor(scene, path, depth) {
		this.scene = scene;
		this.listing = listFunction(scene, path.slice(0, depth + 1));
		this.loops = loopsIn(scene.model, this.listing);
		this.linkedPath = path;
		/** @type {Step | undefined} */
		this.linkedCall = path[depth + 1];
		/** @type {?{toggle: HTMLElement, panel: HTMLElement}} */
		this.opened = null;
		this.marked = this.linkedCall ? undefined : scene.model.lines[parseInt(param('line'))];
		this.element = el('section', 'panel', this.title(depth), ...listingNotes(this.listing),
			columnHeadings('line', ''), this.body());
	}

	/** @param {number} depth */
	title(depth) {
		const { path } = this.listing;
		return listingTitle(this.scene, this.listing,
			depth > 0 && link(pathHref(path, { from: depth }), 'Only this call'),
			depth > 0 && link(pathHref([{ line: null, func: this.listing.func }]), 'All calls'),
			link(pathHref(path, { view: 'assembly' }), 'Assembly'));
	}

	body() {
		const { rows } = this.listing, body = document.createDocumentFragment();
		const shown = rowsInSight(this.listing,
			row => this.loops.some(({ loop, total }) => total >= LOOP_IN_SIGHT * this.listing.kept.period && startsOn(loop, row)) ||
				(row.line !== undefined && (row.line === this.linkedCall?.line || row.line === this.marked)));
		for (let start = 0, end = 0; start < rows.length; start = end) {
			while (end < rows.length && shown[end] === shown[start])
				end++;
			const run = rows.slice(start, end);
			body.append(shown[start] || run.length < FOLD_SHORTEST ? this.lines(run) : this.fold(run));
		}
		return body;
	}

	/** @param {Listed[]} rows @returns {HTMLElement} */
	fold(rows) {
		const hottest = rows.reduce((most, row) => Math.max(most, row.cost?.total ?? 0), 0);
		const fold = button('row fold', () => {
			const rest = rows.slice(UNFOLD_STEP);
			fold.replaceWith(this.lines(rows.slice(0, UNFOLD_STEP)), rest.length ? this.fold(rest) : '');
		}, `⋯ ${rows.length} lines`, hottest > 0 && `, the hottest ${percent(hottest, this.listing.whole)}`);
		return fold;
	}

	/** @param {Listed[]} rows */
	lines(rows) {
		const lines = document.createDocumentFragment();
		for (const listed of rows) {
			lines.append(...this.loops.filter(({ loop }) => startsOn(loop, listed)).map(cost => loopRow(this.scene, this.listing, cost)));
			const row = lines.appendChild(lineRow(this.listing, listed));
			row.classList.toggle('marked', listed.line !== undefined && listed.line === this.marked);
			lines.append(this.calls(listed, listed.line === this.linkedCall?.line ? Infinity : MOST_CALLS));
			lines.append(...remarksOn(this.scene, this.listing, listed).map(remarkRow));
		}
		return lines;
	}

	/** @param {Listed} listed @param {number} most @returns {DocumentFragment} */
	calls(listed, most) {
		const calls = document.createDocumentFragment();
		const indent = /^\s*/.exec(listed.file.text.get(listed.number) ?? '')?.[0].replaceAll('\t', ' '.repeat(8)).length;
		for (const call of listed.calls.slice(0, most)) {
			const toggle = calls.appendChild(this.callToggle(call));
			toggle.style.setProperty('--indent', `${Math.min(indent ?? 0, 40)}ch`);
			if (call.line === this.linkedCall?.line && call.func === this.linkedCall.func)
				this.open(toggle, this.linkedPath);
		}
		const rest = { ...listed, calls: listed.calls.slice(most) };
		if (rest.calls.length) {
			const more = calls.appendChild(button('row fold',
				() => more.replaceWith(this.calls(rest, UNFOLD_STEP)), `⋯ ${rest.calls.length} more calls`));
		}
		return calls;
	}

	/** @param {Call} call */
	callToggle({ func, line, inlined, total }) {
		const toggle = button('row call', () => {
			const closing = this.opened?.toggle === toggle, top = toggle.getBoundingClientRect().top;
			const path = closing ? this.listing.path : [...this.listing.path, { line, func }];
			record({ path: encodePath(path), line: '' }, true);
			this.close();
			if (!closing)
				this.open(toggle, path);
			// A call that closed above must not move this one from under the pointer.
			scrollBy(0, toggle.getBoundingClientRect().top - top);
		}, el('span', 'name', func.plain), el('span', 'faint', percent(total, this.listing.whole), inlined && ' inlined'));
		return Object.assign(toggle, { title: func.name, ariaExpanded: 'false' });
	}

	/** @param {HTMLElement} toggle @param {Step[]} path */
	open(toggle, path) {
		this.opened = { toggle, panel: new Panel(this.scene, path, this.listing.path.length).element };
		toggle.ariaExpanded = 'true';
		toggle.after(this.opened.panel);
	}

	close() {
		if (!this.opened)
			return;
		this.opened.toggle.ariaExpanded = 'false';
		this.opened.panel.remove();
		this.opened = null;
	}
}

/** @param {Scene} scene @param {Step[]} path */
function callerList(scene, path) {
	const { kept, func } = listFunction(scene, path), callers = callersOf(scene.model, kept, func);
	/** @param {Call} caller */
	const item = caller => el('span', '', ' ',
		link(pathHref([{ line: null, func: caller.func }, { line: caller.line, func }]),
			caller.func.plain + (caller.line.number ? `:${caller.line.number}` : ''),
			placeName(caller.line.file.path, caller.line.number)),
		` ${percent(caller.total, kept.period)} `);
	const more = button('', () => more.replaceWith(...callers.slice(MOST_CALLERS).map(item)),
		`${callers.length - MOST_CALLERS} more`);
	return callers.length > 0 && el('p', 'callers faint', 'Called from',
		...callers.slice(0, MOST_CALLERS).map(item), callers.length > MOST_CALLERS && more);
}

/** @param {Scene} scene @param {Step[]} path */
export function sourceView(scene, path) {
	const from = Math.max(0, Math.min(parseInt(param('from')) || 0, path.length - 1));
	const top = path.slice(0, from + 1);
	return el('div', '', from > 0 ? crumbs(top, 'source') : callerList(scene, top), new Panel(scene, path, from).element);
}
