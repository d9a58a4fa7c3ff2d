// The keyboard. The list in page.html tells the user.
import { byId } from './dom.js';
import { go, goUp, placeAt, placeOf } from './route.js';
import { clearSelection } from './selection.js';

/** Asks the source or assembly view to act. @param {string} type @param {number} direction */
function tellView(type, direction) {
	(document.querySelector('.split') ?? byId('view').firstElementChild)?.dispatchEvent(new CustomEvent(type, { detail: direction }));
}

/** How many rows of the source view each key moves the mark by. @type {Record<string, number>} */
const ROW_KEYS = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity };

/**
 * From the focus, or from the marked line if the focus is outside the listing.
 * @param {number} direction  In stops, or as many as there are. @param {string} selector  Of the stops.
 */
function moveFocus(direction, selector = 'button.row, .line.costly, tbody a') {
	if (document.querySelector('.split')) {
		tellView('step', direction);
		return;
	}
	const focused = document.activeElement ?? document.body;
	const from = focused.matches('.panel > .row') ? focused : document.querySelector('.marked') ?? focused;
	const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
	const stops = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
	const next = (direction > 0 ? stops : stops.reverse()).filter(stop => from.compareDocumentPosition(stop) & side).slice(0, Math.abs(direction)).pop();
	next?.focus();
	next?.dispatchEvent(new Event('reached'));
}

/** @param {string} id  Of a select element. */
function chooseNext(id) {
	const select = document.getElementById(id);
	if (select instanceof HTMLSelectElement) {
		select.selectedIndex = (select.selectedIndex + 1) % select.length;
		select.dispatchEvent(new Event('change'));
	}
}

function focusNextThread() {
	const stops = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.pick:enabled'))];
	stops[(stops.findIndex(stop => stop === document.activeElement) + 1) % stops.length]?.focus();
}

/** @param {string} selector */
function focusInOverview(selector) {
	go({ view: '' });
	/** @type {?HTMLElement} */ (document.querySelector(selector))?.focus();
}

/** Of the innermost open function, or in the overview the hottest of all. */
function goToHottestLoop() {
	[.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.hottest-loop'))].pop()?.click();
}

/** Of the overview's row or frame that has the focus, or else of the function last seen. @param {string} view */
function showFunction(view) {
	const focused = /** @type {?HTMLElement} */ (document.activeElement), path = focused?.dataset.path;
	const anchor = [focused, ...focused?.closest('tr')?.querySelectorAll('a') ?? []]
		.find(stop => stop instanceof HTMLAnchorElement && stop.closest('tr') && placeOf(stop).view);
	go({ ...path ? placeAt([], { path }) : anchor instanceof HTMLAnchorElement ? placeOf(anchor) : {}, view });
}

/** Of the function, call, row or frame that the focus or the mark is on. */
function showCallers() {
	const from = document.activeElement?.closest('tr, .row, .flame a') ?? document.querySelector('.marked');
	const holder = /** @type {?HTMLElement} */ (from?.closest('[data-func]') ?? from?.querySelector('[data-func]') ?? null);
	if (holder)
		go({ view: '', table: 'Callers', of: holder.dataset.func ?? '', q: '', rows: '' });
}

/** @type {Record<string, () => void>} */
const KEY_ACTIONS = {
	'j': () => moveFocus(1),
	'k': () => moveFocus(-1),
	'o': () => go({ view: '' }),
	's': () => showFunction('source'),
	'a': () => showFunction('assembly'),
	'n': () => tellView('hotter', 1),
	'N': () => tellView('hotter', -1),
	'u': goUp,
	'i': () => document.getElementById('origin')?.click(),
	'L': goToHottestLoop,
	'e': () => chooseNext('event'),
	'p': () => chooseNext('percent'),
	'r': () => document.getElementById(document.activeElement?.id === 'range-from' ? 'range-to' : 'range-from')?.focus(),
	'f': () => focusInOverview('.flame [tabindex="0"]'),
	'h': () => history.back(),
	'T': focusNextThread,
	't': () => byId('theme').click(),
	'c': showCallers,
	'x': clearSelection,
	'?': () => byId('keys').click(),
	'/': () => focusInOverview('#search'),
};

/** @param {KeyboardEvent} event */
export function onKey(event) {
	if (event.ctrlKey || event.metaKey || event.altKey)
		return;
	if (event.target instanceof HTMLInputElement) {
		if (event.key === 'Enter' || event.key === 'ArrowDown') {
			event.preventDefault();
			moveFocus(1);
		}
	} else if (Object.hasOwn(ROW_KEYS, event.key) && document.querySelector('.panel > .marked') && document.activeElement?.matches('main *, body')) {
		event.preventDefault();
		moveFocus(ROW_KEYS[event.key], Math.abs(ROW_KEYS[event.key]) > 1 ? '.line' : 'button.row, .line');
	} else if (Object.hasOwn(KEY_ACTIONS, event.key)) {
		event.preventDefault();
		KEY_ACTIONS[event.key]();
	}
}

/** The mark follows Tab, as it does the page's own keys. @param {KeyboardEvent} event */
export function afterKey({ key }) {
	if (key === 'Tab')
		document.activeElement?.closest('.row')?.dispatchEvent(new Event('reached'));
}
