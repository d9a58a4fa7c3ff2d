// The stalls, each of which opens its range, and the waits, which lead to their causes' lines.
import { viewSection } from './diff.js';
import { el } from './dom.js';
import { rowHref } from './heap.js';
import { hrefWith } from './route.js';
import { secondsAt } from './selection.js';

/** @import { Axis } from './data.js' */
/** @import { Model } from './model.js' */

/** The buckets that hold all of a range such as +1s,+2s, on every thread. @param {Axis} axis @param {string} range @param {string} event */
function stallHref(axis, range, event) {
	const [from, to] = range.split(',').map(text => (Math.round(parseFloat(text) * 1e9) - axis.start) / axis.width);
	return hrefWith({ event, tid: '', time: `${secondsAt(axis, Math.max(0, Math.floor(from)))}-${secondsAt(axis, Math.ceil(to))}` });
}

/** @param {Model} model */
export function waitSections(model) {
	const { axis, waits = [] } = model.data, views = waits.filter(view => view.rows.length);
	return views.length > 0 && el('div', 'waits', ...views.map(view =>
		viewSection({ ...view, remark: `${view.remark}; over all times and threads` },
			row => axis && row.range?.startsWith('+') ? stallHref(axis, row.range, view.event) : rowHref(model, view.event, row))));
}
