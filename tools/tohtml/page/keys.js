// The keyboard. The list in page.html tells the user.
import { byId } from './dom.js';
import { go, param } from './route.js';
import { clearSelection } from './selection.js';

/** @param {number} direction */
function moveFocus(direction) {
	const split = document.querySelector('.split');
	if (split) {
		split.dispatchEvent(new CustomEvent('step', { detail: direction }));
		return;
	}
	const stops = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('button.row, tbody a'))];
	stops[Math.max(0, stops.findIndex(stop => stop === document.activeElement) + direction)]?.focus();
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

/** @type {Record<string, () => void>} */
const KEY_ACTIONS = {
	'j': () => moveFocus(1),
	'k': () => moveFocus(-1),
	'o': () => go({ view: '' }),
	's': () => go({ view: 'source' }),
	'a': () => go({ view: 'assembly' }),
	'u': () => go({ path: param('path').replace(/_[^_]*$/, ''), copy: '', loop: '' }),
	'l': goToHottestLoop,
	'e': () => chooseNext('event'),
	'p': () => chooseNext('percent'),
	'r': () => document.getElementById(document.activeElement?.id === 'range-from' ? 'range-to' : 'range-from')?.focus(),
	'f': () => focusInOverview('.flame [tabindex="0"]'),
	'h': focusNextThread,
	't': () => byId('theme').click(),
	'c': clearSelection,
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
	} else if (Object.hasOwn(KEY_ACTIONS, event.key)) {
		event.preventDefault();
		KEY_ACTIONS[event.key]();
	}
}
