// Elements and figures. Text only ever enters the page as text nodes, never as markup.

/** @typedef {Node | string | null | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {Child[]} children
 */
export function el(tag, className = '', ...children) {
	const element = document.createElement(tag);
	if (className)
		element.className = className;
	for (const child of children)
		if (child)
			element.append(child);
	return element;
}

/** Like replaceChildren, but those that stay, in their order, are not laid out again. @param {Element} parent @param {Element[]} children */
export function updateChildren(parent, children) {
	const staying = new Set(children);
	for (const child of [...parent.children].filter(old => !staying.has(old)))
		child.remove();
	let next = parent.firstElementChild;
	for (const child of children) {
		if (child === next)
			next = child.nextElementSibling;
		else
			parent.insertBefore(child, next);
	}
}

/** @param {string} href @param {string} text */
export function link(href, text, title = '') {
	return Object.assign(el('a', '', text), { href, title });
}

/** @param {string} className @param {(event: MouseEvent) => void} onclick @param {Child[]} children */
export function button(className, onclick, ...children) {
	return Object.assign(el('button', className, ...children), { onclick });
}

/** @param {string} id */
export function byId(id) {
	return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Scrolls as little as it takes. @param {Element | null | undefined} element */
export function bringIntoSight(element) {
	element?.scrollIntoView({ block: 'nearest' });
}

/** @param {number} part @param {number} whole */
export function percent(part, whole) {
	const share = whole ? 100 * part / whole : 0;
	return share > 0 && share < 0.05 ? '<0.1%' : `${share.toFixed(1)}%`;
}

/** Three digits, in powers of 1000. @param {number} bytes */
function inBytes(bytes) {
	const rounded = Number(bytes.toPrecision(3)), power = Math.floor((String(Math.abs(rounded)).length - 1) / 3);
	return Math.abs(bytes) < 1000 ? `${Math.round(bytes)} B` : `${(rounded / 1000 ** power).toPrecision(3)} ${' kMGTPE'[power]}B`;
}

/** @param {number} period @param {string} unit */
export function amount(period, unit = '') {
	if (unit === 'bytes')
		return inBytes(period);
	// toLocaleString would spend 40 ms on loading its tables.
	if (unit !== 'ns')
		return String(period).replace(/\B(?=(\d{3})+$)/g, ',');
	return Math.abs(period) >= 1e9 ? `${(period / 1e9).toFixed(2)} s` : `${(period / 1e6).toFixed(2)} ms`;
}

/** As mean_of in common/report/words.h. @param {number} period @param {number} runs */
function meanOf(period, runs) {
	return runs > 1 && period ? Math.max(Math.round(period / runs), 1) : period;
}

/** @param {number} period @param {{unit: string, runs: number}} event */
export function eventAmount(period, { unit, runs }) {
	return amount(meanOf(period, runs), unit);
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
	return `${amount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Gives a rounded figure its exact amount, for `explainFigure`. @param {HTMLElement} figure @param {number} period */
export function withPeriod(figure, period) {
	figure.dataset.period = String(period);
	return figure;
}

/** Words the tooltip of the figure under the pointer. @param {EventTarget | null} target @param {{name: string, unit: string, runs: number}} event */
export function explainFigure(target, { name, unit, runs }) {
	if (target instanceof HTMLElement && target.dataset.period)
		target.title = `${amount(meanOf(Number(target.dataset.period), runs))} ${unit === 'ns' || unit === 'bytes' ? `${unit} of ` : ''}${name}`;
}

/** A share, as hot as it is large. @param {'td' | 'span'} tag @param {number} period @param {number} whole */
export function costCell(tag, period, whole, className = '') {
	const cell = el(tag, `number cost ${className}`, period > 0 && percent(period, whole));
	if (period) {
		withPeriod(cell, period);
		// The root keeps small shares visible.
		cell.style.setProperty('--share', Math.sqrt(Math.min(1, period / whole)).toFixed(2));
	}
	return cell;
}

/** @param {string} path */
export function baseName(path) {
	return path.slice(path.lastIndexOf('/') + 1);
}

/** @param {string} path @param {?number} line */
export function placeName(path, line) {
	return (baseName(path) || '[unknown]') + (line ? `:${line}` : '');
}

/** @param {string[]} notes */
export function noteList(notes) {
	return el('div', '', ...notes.map(note => el('p', 'note', note)));
}
