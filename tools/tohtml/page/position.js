// Keeps the reader's scroll position and focus through redraws, Back and a reload, for every view alike.
// An element that scrolls by itself takes part by naming itself in `data-scroll`. The focus is found again by id, or else by its text.
import { bringIntoSight, byId } from './dom.js';
import { endGesture, holdBack, param, record, recordVisit, refreshLink } from './route.js';

/** @typedef {{id: string, text: string, twin: number}} FocusMark  `twin` counts the earlier stops with that text. */

/** The overview has a parameter of its own, so that it is as it was left after a visit to a function. */
function scrollParam() {
	return param('view') ? 'scroll' : 'top';
}

function windowSize() {
	return `${innerWidth} ${innerHeight}`;
}

function scrollers() {
	return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('[data-scroll]'))];
}

/** @param {string} text */
function stopsSaying(text) {
	return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('a, button, summary'))].filter(stop => stop.textContent === text);
}

/** @returns {?FocusMark} */
function markFocus() {
	const focused = /** @type {?HTMLElement} */ (document.activeElement);
	if (!focused || focused === document.body)
		return null;
	const text = focused.id ? '' : focused.textContent ?? '';
	return { id: focused.id, text, twin: focused.id ? 0 : stopsSaying(text).indexOf(focused) };
}

/** @param {?FocusMark} mark */
function findFocus(mark) {
	return mark && (mark.id ? document.getElementById(mark.id) : stopsSaying(mark.text)[mark.twin]);
}

/** The scroll position goes in the address, as WINDOW_NAME.OFFSET; the focus and the window's size are no part of a link, and go beside it. */
function savePosition() {
	const offsets = [Math.round(scrollY), ...scrollers().filter(box => box.scrollTop).map(box => `${box.dataset.scroll}.${Math.round(box.scrollTop)}`)].join('_');
	const value = offsets === '0' && !param('view') ? '' : offsets, focus = markFocus();
	if (value !== param(scrollParam()))
		record({ [scrollParam()]: value });
	recordVisit({ focus, size: windowSize() });
}

/** Without a saved position, the marked line comes to the middle. @param {boolean} reveals  The panes scroll to their marks. */
function restoreScroll(reveals) {
	const [top, ...inner] = param(scrollParam()).split('_'), offsets = new Map(inner.map(part => [part.split('.')[0], part.split('.')[1]]));
	scrollTo(0, Number(top) || 0);
	for (const box of scrollers())
		box.scrollTop = Number(offsets.get(box.dataset.scroll ?? '')) || 0;
	if (!top)
		document.querySelector('.panel > .marked')?.scrollIntoView({ block: 'center' });
	document.querySelector('.split')?.dispatchEvent(new CustomEvent('shown', { detail: reveals }));
}

/** What the view has marked takes the focus from all else in the view, and from anything if `isMove`. @param {?FocusMark} mark @param {boolean} isMove */
function restoreFocus(mark, isMove) {
	const current = param('view') ? '.panel > .marked, #instructions' : '.flame [tabindex="0"]', last = findFocus(mark);
	const takesOver = isMove || (param('view') && (!last || last.matches('.panel > .row')));
	((takesOver && /** @type {?HTMLElement} */ (document.querySelector(current))) || last)?.focus({ preventScroll: true });
}

/** Unless the reader is at work in the timeline. */
function revealMark() {
	const focused = document.activeElement;
	if (!focused?.closest('#timeline'))
		bringIntoSight(document.querySelector('#instructions .marked') ?? document.querySelector('.marked') ?? (focused?.closest('main') && focused));
}

/** @param {Event} event */
function beforeAction(event) {
	const isRepeat = event instanceof KeyboardEvent && event.repeat;
	holdBack(isRepeat);
	if (!isRepeat)
		savePosition();
	const anchor = event.target instanceof Element && event.target.closest('a');
	if (anchor)
		refreshLink(anchor);
}

/** Draws the view now, and whenever the address changes. @param {() => HTMLElement} draw */
export function follow(draw) {
	/** Where the focus last was in each view. @type {Map<string, ?FocusMark>} */
	const lastFocus = new Map();
	let view = param('view'), zoom = param('zoom');
	const redraw = () => {
		// Back and a reload show what was left, even if the reader had scrolled away from the mark.
		const isReturn = history.state?.size === windowSize(), { focus } = history.state ?? {};
		const isMove = !history.state && (param('view') ? !param('scroll') : param('zoom') !== zoom);
		endGesture();
		lastFocus.set(view, markFocus());
		[view, zoom] = [param('view'), param('zoom')];
		// Emptied first, or what is measured while drawing would lay out the old view again.
		byId('view').replaceChildren();
		byId('view').append(draw());
		restoreScroll(!isReturn);
		restoreFocus(focus ?? lastFocus.get(view) ?? null, isMove);
		if (!isReturn)
			revealMark();
		savePosition();
	};
	history.scrollRestoration = 'manual';
	for (const type of ['pointerdown', 'click', 'contextmenu', 'keydown', 'keyup'])
		addEventListener(type, beforeAction, true);
	addEventListener('scrollend', savePosition, true);
	// Unlike hashchange, this comes before anything can be saved under the new address.
	addEventListener('popstate', redraw);
	redraw();
}
