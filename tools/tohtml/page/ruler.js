// The timeline's axis, and the choice of a range along it: by dragging, or by the keys of its two ends.
import { el } from './dom.js';
import { secondsAt, selectRange } from './selection.js';

/** @import { Range } from './activity.js' */
/** @import { Axis } from './data.js' */

const MOST_TICKS = 8, LAST_TICK = 0.92, LONG_STEP = 10, SHORTEST_DRAG_PX = 3;

/** At round times, and none so near the end that its text would stick out. @param {Axis} axis */
function ticks(axis) {
	const { start, width, buckets } = axis, all = [];
	let step = Math.ceil(buckets / MOST_TICKS);
	while (!/^[125]0*$/.test(String(step * width)))
		step++;
	for (let at = (step - start / width % step) % step; at < LAST_TICK * buckets; at += step) {
		const tick = el('span', 'tick', `${secondsAt(axis, at)} s`);
		tick.style.left = `${100 * at / buckets}%`;
		all.push(tick);
	}
	return all;
}

/** One end of the range. @param {Axis} axis @param {() => Range} rangeNow @param {'from' | 'to'} end */
function rangeHandle(axis, rangeNow, end) {
	const at = rangeNow()[end], label = `${end === 'from' ? 'Start' : 'End'} of the range`;
	const handle = Object.assign(el('span', 'handle'), { id: `range-${end}`, role: 'slider', tabIndex: 0, title: `${label} (r)`,
		ariaLabel: label, ariaValueMin: '0', ariaValueMax: String(axis.buckets), ariaValueNow: String(at),
		ariaValueText: `${secondsAt(axis, at)} s` });
	handle.style.left = `var(--${end})`;
	handle.onkeydown = event => {
		const range = rangeNow(), step = event.shiftKey ? LONG_STEP : 1;
		const move = { ArrowLeft: -step, ArrowRight: step, Home: -Infinity, End: Infinity }[event.key];
		if (!move || event.altKey || event.metaKey)
			return;
		event.preventDefault();
		const [least, most] = end === 'from' ? [0, range.to - 1] : [range.from + 1, axis.buckets];
		selectRange(axis, { ...range, [end]: Math.max(least, Math.min(most, range[end] + move)) }, handle.id);
	};
	return handle;
}

/** @param {Axis} axis @param {() => Range} rangeNow  Keys can come faster than the page is drawn. */
export function ruler(axis, rangeNow) {
	return el('div', 'plot ruler', ...ticks(axis), rangeHandle(axis, rangeNow, 'from'), rangeHandle(axis, rangeNow, 'to'));
}

/** Shades what lies outside the range, in all the plots within. @param {HTMLElement} within @param {Axis} axis @param {Range} range */
export function shadeRange(within, { buckets }, { from, to }) {
	within.style.setProperty('--from', `${100 * from / buckets}%`);
	within.style.setProperty('--to', `${100 * to / buckets}%`);
}

/** A drag over any plot selects a range; one from a handle moves that end. @param {HTMLElement} within @param {Axis} axis @param {Range} before */
export function followDrags(within, axis, before) {
	within.onpointerdown = down => {
		const target = /** @type {HTMLElement} */ (down.target), box = target.closest('.plot')?.getBoundingClientRect();
		if (!box || down.button)
			return;
		/** @param {PointerEvent} event */
		const edgeAt = event => Math.max(0, Math.min(axis.buckets, Math.round((event.clientX - box.left) / box.width * axis.buckets)));
		const anchor = { 'range-from': before.to, 'range-to': before.from }[target.id] ?? edgeAt(down);
		let range = before;
		within.setPointerCapture(down.pointerId);
		within.onpointermove = move => {
			const edge = edgeAt(move), isDrag = edge !== anchor && Math.abs(move.clientX - down.clientX) >= SHORTEST_DRAG_PX;
			range = isDrag ? { from: Math.min(anchor, edge), to: Math.max(anchor, edge) } : before;
			shadeRange(within, axis, range);
		};
		within.onlostpointercapture = () => {
			within.onpointermove = within.onlostpointercapture = null;
			selectRange(axis, range);
		};
	};
}
