// The timeline above every view: a track for each thread, on which to pick threads and a range.
import { STATES } from './activity.js';
import { entry, remembering } from './data.js';
import { button, el, eventAmount, withPeriod } from './dom.js';
import { arrangeLanes } from './lanes.js';
import { go, param } from './route.js';
import { followDrags, ruler, shadeRange } from './ruler.js';
import { currentSelection, selectTracks } from './selection.js';

/** @import { Usage } from './activity.js' */
/** @import { Lane } from './lanes.js' */
/** @import { Scene } from './scene.js' */

const STATE_NAMES = ['on CPU', 'blocked', 'waiting for a CPU'];
/** A folded lane opens to at most this many more at a time. */
const LANES_PAGE = 50;

/** The threads' period in each state and bucket. @param {Usage[]} members */
function curvesOf(members) {
	return STATES.map((_, state) => {
		const sum = new Float64Array(members[0].curves[state].length);
		for (const { curves } of members)
			for (let at = 0; at < sum.length; at++)
				sum[at] += curves[state][at];
		return sum;
	});
}

/** The area between two curves, as a clip path. @param {Float64Array} below @param {Float64Array} above @param {number} full */
function areaBetween(below, above, full) {
	/** @param {Float64Array} curve */
	const steps = curve => [...curve].flatMap((value, at) => [at - 1, at + 1].flatMap((next, side) => curve[next] === value ? []
		: `${(100 * (at + side) / curve.length).toFixed(2)}% ${(100 - 100 * Math.min(1, value / full)).toFixed(0)}%`));
	return `polygon(${[...steps(above), ...steps(below).reverse()]})`;
}

/** The outlines of the states, stacked; empty for one that is absent. @param {Float64Array[]} curves @param {number} full  What fills the height, unless they need more. */
function stackedOutlines(curves, full) {
	let below = new Float64Array(curves[0].length);
	const highest = Math.max(full, ...below.map((_, at) => curves.reduce((sum, curve) => sum + curve[at], 0)));
	return curves.map(curve => {
		const above = below.map((value, at) => value + curve[at]), outline = curve.some(Boolean) ? areaBetween(below, above, highest) : '';
		below = above;
		return outline;
	});
}

/** No selection changes them. @type {Map<Lane, string[]>} */
const laneOutlines = new Map();

/** @param {Lane} lane @param {Float64Array[]} curves @param {number} full */
function stackedAreas(lane, curves, full) {
	return entry(laneOutlines, lane, () => stackedOutlines(curves, full)).map((outline, state) => {
		const area = el('span', STATES[state]);
		area.style.clipPath = outline;
		return outline && area;
	});
}

/** Without an axis: the states end to end. @param {Float64Array[]} curves @param {number} full */
function stateBars(curves, full) {
	const longest = Math.max(full, curves.reduce((sum, [period]) => sum + period, 0));
	return curves.map(([period], state) => {
		const bar = el('span', STATES[state]);
		bar.style.width = `${100 * period / longest}%`;
		return bar;
	});
}

/** The lanes of an event, and the most that a thread has in a bucket or, without an axis, a busy lane in all. */
const laneLayout = remembering(scene => scene.event, (/** @type {Scene} */ { model, event }) => {
	const threads = model.activity.usage(event.index);
	const lanes = arrangeLanes(threads);
	const compared = model.activity.axis ? threads.map(({ curves }) => curves)
		: lanes.filter(lane => !lane.idle).map(lane => curvesOf(lane.members));
	let peak = 0;
	for (const [running, blocked, runnable] of compared)
		for (let at = 0; at < running.length; at++)
			peak = Math.max(peak, running[at] + blocked[at] + runnable[at]);
	return { lanes, peak };
});

/** @param {Usage[]} members */
function pickableTracks(members) {
	return members.map(({ track }) => track).filter(({ tid }) => tid);
}

class Timeline {
	/** @param {Scene} scene */
	constructor(scene) {
		const { activity } = scene.model, { lanes, peak } = laneLayout(scene);
		this.scene = scene;
		this.axis = activity.axis;
		this.lanes = lanes;
		this.full = this.axis && scene.event.isDuration ? this.axis.width : peak;
		this.whole = { from: 0, to: activity.buckets };
		this.range = scene.selection.range ?? this.whole;
		this.picked = new Set(scene.selection.tracks);
		this.unfolded = param('unfold').split('_').filter(Boolean);
	}

	draw() {
		const { axis, scene } = this;
		const heading = el('div', 'lane faint', el('span', '', 'Threads'),
			axis ? ruler(axis, () => currentSelection(scene.model.activity).range ?? this.whole) : el('span'),
			...(scene.event.hasWaits ? ['on CPU', 'waiting'] : [scene.event.name]).map(text => el('span', 'number', text)));
		const lanes = el('div', 'lanes', heading, ...this.rows(this.lanes, 0));
		lanes.style.setProperty('--figures', scene.event.hasWaits ? '2' : '1');
		if (axis) {
			shadeRange(lanes, axis, this.range);
			followDrags(lanes, axis, this.range);
		}
		return [lanes, this.caption()];
	}

	/** @param {Lane[]} lanes @param {number} depth @returns {HTMLElement[]} */
	rows(lanes, depth) {
		const rows = lanes.slice(0, LANES_PAGE).flatMap(lane =>
			[this.row(lane, depth), ...this.unfolded.includes(lane.id) ? this.rows(lane.inner, depth + 1) : []]);
		const more = button('', () => more.replaceWith(...this.rows(lanes.slice(LANES_PAGE), depth)),
			`${lanes.length - LANES_PAGE} more`);
		return lanes.length > LANES_PAGE ? [...rows, more] : rows;
	}

	/** @param {Lane} lane @param {number} depth */
	row(lane, depth) {
		const curves = curvesOf(lane.members), { from, to } = this.range, { event } = this.scene;
		const [running, blocked, runnable] = curves.map(curve => curve.subarray(from, to).reduce((sum, period) => sum + period, 0));
		const label = el('span', 'label', lane.inner.length ? this.unfolder(lane) : el('span', 'unfold'), this.picker(lane));
		const row = el('div', 'lane', label,
			this.axis ? el('div', 'plot', ...stackedAreas(lane, curves, this.full)) : el('div', 'bars', ...stateBars(curves, this.full)),
			...(event.hasWaits ? [running, blocked + runnable] : [running + blocked + runnable]).map(period =>
				withPeriod(el('span', 'number', period ? eventAmount(period, event) : '-'), period)));
		label.style.paddingLeft = `${depth * 14}px`;
		row.classList.toggle('idle', lane.idle === true);
		row.classList.toggle('left-out', this.picked.size > 0 && !lane.members.some(({ track }) => this.picked.has(track)));
		return row;
	}

	/** @param {Lane} lane */
	unfolder({ id, name }) {
		const isOpen = this.unfolded.includes(id), then = isOpen ? this.unfolded.filter(other => other !== id) : [...this.unfolded, id];
		return Object.assign(button('unfold', () => go({ unfold: then.join('_') }), isOpen ? '▾' : '▸'),
			{ id: `unfold-${id}`, ariaLabel: `${isOpen ? 'Fold' : 'Unfold'} ${name}` });
	}

	/** Picks the lane's threads alone; with Shift, Ctrl or Command, adds them to those picked or takes them out. @param {Lane} lane */
	picker({ id, name, members }) {
		const tracks = pickableTracks(members), count = tracks.filter(track => this.picked.has(track)).length;
		/** @param {MouseEvent} event */
		const toggle = ({ shiftKey, ctrlKey, metaKey }) => {
			const picked = new Set(shiftKey || ctrlKey || metaKey ? currentSelection(this.scene.model.activity).tracks : []);
			const adds = !tracks.every(track => picked.has(track));
			tracks.forEach(track => adds ? picked.add(track) : picked.delete(track));
			selectTracks([...picked]);
		};
		return Object.assign(button('pick', toggle, name), { id: `pick-${id}`, title: name, disabled: !tracks.length,
			ariaPressed: !count ? 'false' : count < tracks.length ? 'mixed' : 'true' });
	}

	caption() {
		const { options, event } = this.scene, busy = this.lanes.filter(lane => !lane.idle);
		const hint = this.axis ? 'Drag for a range; click a name to pick its thread, with Shift to add or drop it.'
			: 'Click a name to pick its thread, with Shift to add or drop it. There is no time axis: the stream is folded, lacks times, or holds several runs.';
		const pickBusy = () => selectTracks(pickableTracks(busy.flatMap(lane => lane.members)));
		return el('div', 'bar',
			options ? el('span', 'options', el('span', 'faint', 'Same figures as '), el('span', 'code', options)) : el('span', 'faint', hint),
			busy.length < this.lanes.length && !this.picked.size && button('', pickBusy, 'Leave out those only waiting'),
			event.hasWaits && el('span', 'legend faint', ...STATES.flatMap((state, i) => [el('span', state), STATE_NAMES[i]])));
	}
}

/** Nothing, if there is nothing to choose. @param {Scene} scene */
export function timeline(scene) {
	const { axis, tracks } = scene.model.activity;
	return axis || tracks.length > 1 ? new Timeline(scene).draw() : [];
}
