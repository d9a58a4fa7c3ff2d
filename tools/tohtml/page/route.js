// All that picks a view is in the address, so any view has a link and the back button works.
import { decodeChain, encodeChain } from './chain.js';
import { remembering } from './data.js';
import { link } from './dom.js';

/** @import { Model } from './model.js' */
/** @import { Step } from './costs.js' */
/** @typedef {Record<string, string | number>} Changes  An empty value removes the parameter. */

/**
 * Where the reader is. A link to another function sets all of these; the other parameters carry over.
 * `from` is the first step of `path` that is shown, and `depth` the step in which `line` is marked, unless that is the last.
 */
const NO_PLACE = { view: '', path: '', from: '', depth: '', line: '', insn: '', copy: '', loop: '' };

/** Browsers limit how often the address may change, so while a key repeats, changes wait here. @type {?string} */
let heldBack = null;

/** Views ask for parameters row by row. The answer is shared, so copy it to change it. */
const parseAddress = remembering(hash => hash, (/** @type {string} */ hash) => new URLSearchParams(hash.slice(1)));

function currentParams() {
	return parseAddress(heldBack ?? location.hash);
}

/** @param {string} name */
export function param(name) {
	return currentParams().get(name) ?? '';
}

/** NaN if there is none. @param {string} name */
export function idParam(name) {
	return Number(param(name) || NaN);
}

/** @param {Changes} changes */
function changed(changes) {
	const params = new URLSearchParams(currentParams());
	for (const [name, value] of Object.entries(changes)) {
		if (value === '')
			params.delete(name);
		else
			params.set(name, String(value));
	}
	return `#${params}`;
}

/** A move to another place drops the scroll position, so that the new place is brought into sight. @param {Changes} changes */
export function hrefWith(changes) {
	const moves = Object.keys(NO_PLACE).some(name => name in changes && String(changes[name]) !== param(name));
	return changed(moves ? { scroll: '', ...changes } : changes);
}

/** The gesture that made the last step, until anything else is drawn or becomes a step. */
let openGesture = '';

export function endGesture() {
	openGesture = '';
}

/** Draws another view, as a step that Back undoes. @param {Changes} changes @param {string} gesture  Calls in a row that name the same one are one step. */
export function go(changes, gesture = '') {
	holdBack(false);
	if (hrefWith(changes) === changed({}))
		return;
	history[gesture && gesture === openGesture ? 'replaceState' : 'pushState'](null, '', hrefWith(changes));
	dispatchEvent(new PopStateEvent('popstate'));
	openGesture = gesture;
}

/** A link that keeps the rest of the address, even as `record` changes it. @param {Changes} changes @param {string} text */
export function viewLink(changes, text, title = '') {
	return aim(link('', text, title), changes);
}

/** @param {HTMLAnchorElement} anchor @param {Changes} changes */
export function aim(anchor, changes) {
	anchor.href = hrefWith(changes);
	anchor.dataset.changes = JSON.stringify(changes);
	return anchor;
}

/** Where a link made by `pathHref` leads. @param {HTMLAnchorElement} anchor @returns {Changes} */
export function placeOf(anchor) {
	const target = new URLSearchParams(anchor.hash.slice(1));
	return Object.fromEntries([...Object.keys(NO_PLACE), 'event'].map(name => [name, target.get(name) ?? '']));
}

/** Brings a link made by `viewLink` or `pathHref` up to date with what was recorded since. @param {HTMLAnchorElement} anchor */
export function refreshLink(anchor) {
	if (anchor.dataset.changes)
		anchor.href = hrefWith(JSON.parse(anchor.dataset.changes));
	else if (placeOf(anchor).view)
		anchor.href = hrefWith(placeOf(anchor));
}

/** Records what the view has already done; if `isStep`, Back undoes it. @param {Changes} changes */
export function record(changes, isStep = false) {
	if (heldBack !== null && !isStep) {
		heldBack = changed(changes);
		return;
	}
	holdBack(false);
	if (isStep)
		endGesture();
	history[isStep ? 'pushState' : 'replaceState'](history.state, '', changed(changes));
}

/** @param {object} visit  Comes back as `history.state`. */
export function recordVisit(visit) {
	if (heldBack === null && JSON.stringify(visit) !== JSON.stringify(history.state))
		history.replaceState(visit, '');
}

/** @param {boolean} isHeld */
export function holdBack(isHeld) {
	if (!isHeld && heldBack !== null)
		history.replaceState(history.state, '', heldBack);
	heldBack = isHeld ? heldBack ?? location.hash : null;
}

/** As FUNC_LINE-FUNC_LINE-FUNC, by id. @param {Step[]} path */
export function encodePath(path) {
	return path.map(({ line, func, chain }) => line ? `${line.id}-${func.id}` : chain ? encodeChain(chain) : func.id).join('_');
}

/** As much of the address's path as makes sense. @param {Model} model */
export function currentPath(model) {
	/** @type {Step[]} */
	const path = [];
	for (const part of param('path').split('_')) {
		const ids = part.split('-').map(id => parseInt(id)).reverse();
		const chain = path.length ? undefined : decodeChain(model, part);
		const func = chain?.funcs.at(-1) ?? model.funcs[ids[0]], line = path.length ? model.lines[ids[1]] : null;
		if (!func || line === undefined)
			break;
		path.push({ line, func, chain });
	}
	return path;
}

/** The step of the path that the parameter names. @param {'from' | 'depth'} name @param {number} length  Of the path. */
export function stepParam(name, length) {
	const step = parseInt(param(name));
	return Math.max(0, Math.min(Number.isNaN(step) ? { from: 0, depth: length }[name] : step, length - 1));
}

/** To the line from which the marked function was called. */
export function goUp() {
	const steps = param('path').split('_'), depth = stepParam('depth', steps.length);
	if (depth > 0) {
		go({ ...NO_PLACE, view: param('view'), path: steps.slice(0, depth).join('_'), from: stepParam('from', depth) || '',
			line: steps[depth].split('-')[0] });
	}
}

/** @param {Step[]} path @param {Changes} more @returns {Changes} */
export function placeAt(path, more = {}) {
	return { ...NO_PLACE, view: 'source', path: encodePath(path), ...more };
}

/** @param {Step[]} path @param {Changes} more */
export function pathHref(path, more = {}) {
	return hrefWith(placeAt(path, more));
}
