// All that picks a view is in the address, so any view has a link and the back button works.
import { link } from './dom.js';

/** @import { Model } from './model.js' */
/** @import { Step } from './costs.js' */
/** @typedef {Record<string, string | number>} Changes  An empty value removes the parameter. */

/** @param {string} name */
export function param(name) {
	return new URLSearchParams(location.hash.slice(1)).get(name) ?? '';
}

/** @param {Changes} changes */
export function hrefWith(changes) {
	const params = new URLSearchParams(location.hash.slice(1));
	for (const [name, value] of Object.entries(changes)) {
		if (value === '')
			params.delete(name);
		else
			params.set(name, String(value));
	}
	return `#${params}`;
}

/** @param {Changes} changes */
export function go(changes) {
	location.hash = hrefWith(changes);
}

/** A link that keeps the rest of the address, even as `record` changes it. @param {Changes} changes @param {string} text */
export function viewLink(changes, text, title = '') {
	const anchor = link(hrefWith(changes), text, title);
	anchor.dataset.changes = JSON.stringify(changes);
	return anchor;
}

/** Records what the view has already done. @param {Changes} changes */
export function record(changes, isStep = false) {
	history[isStep ? 'pushState' : 'replaceState'](null, '', hrefWith(changes));
	for (const anchor of document.querySelectorAll('a[data-changes]'))
		anchor.setAttribute('href', hrefWith(JSON.parse(anchor.getAttribute('data-changes') ?? '')));
}

/** As FUNC_LINE-FUNC_LINE-FUNC, by id. @param {Step[]} path */
export function encodePath(path) {
	return path.map(({ line, func }) => line ? `${line.id}-${func.id}` : func.id).join('_');
}

/** As much of the address's path as makes sense. @param {Model} model */
export function currentPath(model) {
	/** @type {Step[]} */
	const path = [];
	for (const part of param('path').split('_')) {
		const ids = part.split('-').map(id => parseInt(id)).reverse();
		const func = model.funcs[ids[0]], line = path.length ? model.lines[ids[1]] : null;
		if (!func || line === undefined)
			break;
		path.push({ line, func });
	}
	return path;
}

/** @param {Step[]} path @param {Changes} more */
export function pathHref(path, more = {}) {
	return hrefWith({ view: 'source', path: encodePath(path), from: '', line: '', copy: '', loop: '', ...more });
}
