// The range and the threads that every view is narrowed to: in the address, and as periodagg's options.
import { button, el, plural } from './dom.js';
import { go, param, record } from './route.js';

/** @import { Activity, Range, Selection, Track } from './activity.js' */
/** @import { Axis } from './data.js' */

/** The seconds from the origin to a bucket's start: exact, and no longer than need be. @param {Axis} axis @param {number} bucket */
export function secondsAt({ start, width }, bucket) {
	const ns = start + bucket * width;
	return `${Math.floor(ns / 1e9)}.${String(ns % 1e9).padStart(9, '0')}`.replace(/\.?0*$/, '');
}

/** @param {Axis} axis @returns {?Range} */
function currentRange({ start, width, buckets }) {
	const [from, to] = param('time').split('-').map(text =>
		Math.max(0, Math.min(buckets, Math.round((parseFloat(text) * 1e9 - start) / width))));
	return from < to ? { from, to } : null;
}

/** As much of the address's selection as makes sense. @param {Activity} activity @returns {Selection} */
export function currentSelection({ axis, tracks }) {
	const tids = new Set(param('tid').split('_'));
	const range = axis && currentRange(axis);
	return { range: axis && range && range.to - range.from < axis.buckets ? range : null, tracks: tracks.filter(({ tid }) => tid && tids.has(tid)) };
}

/** What the address selects in vain, in words. @param {Activity} activity */
export function strayParts({ axis, tracks }) {
	const known = new Set(tracks.map(({ tid }) => tid));
	return [...param('time') && !(axis && currentRange(axis)) ? ['a range'] : [],
		...param('tid').split('_').some(tid => tid && !known.has(tid)) ? ['a thread'] : []];
}

/** For the header, which stays in sight when the timeline does not. @param {?Axis} axis @param {Selection} selection */
export function selectionBadge(axis, { range, tracks }) {
	const text = [axis && range && `${secondsAt(axis, range.from)}–${secondsAt(axis, range.to)} s`,
		tracks.length === 1 ? `thread ${tracks[0].tid}` : tracks.length && plural(tracks.length, 'thread')].filter(Boolean).join(', ');
	return text && el('span', 'selected', `Only ${text} `, Object.assign(button('', clearSelection, 'Clear'), { id: 'clear', title: 'Select everything (x)' }));
}

/** @param {Axis} axis @param {Range} range @param {string} gesture  As for `go`. */
export function selectRange(axis, { from, to }, gesture = '') {
	go({ time: to - from < axis.buckets ? `${secondsAt(axis, from)}-${secondsAt(axis, to)}` : '' }, gesture);
}

/** @param {Track[]} tracks */
export function selectTracks(tracks) {
	go({ tid: tracks.map(({ tid }) => tid).join('_') });
}

/** On opening, unless a link says what to show: idle threads would bury those that work. @param {Activity} activity */
export function leaveOutIdleAtFirst({ tracks }) {
	const working = tracks.filter(({ idle }) => !idle);
	if (!location.href.includes('#') && working.length < tracks.length && working.every(({ tid }) => tid))
		record({ tid: working.map(({ tid }) => tid).join('_') });
}

export function clearSelection() {
	go({ time: '', tid: '' });
}

/** The options that make periodagg select the same; empty if nothing is selected. @param {?Axis} axis @param {Selection} selection */
export function selectionOptions(axis, { range, tracks }) {
	return [
		axis && range && `--time +${secondsAt(axis, range.from)}s,+${secondsAt(axis, range.to)}s`,
		tracks.length && `--tid ${tracks.map(({ tid }) => tid).join(',')}`,
	].filter(Boolean).join(' ');
}
