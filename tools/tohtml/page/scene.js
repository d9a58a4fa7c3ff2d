// What the views draw: the samples of one event, within the selected range and threads.
import { once, remembering } from './data.js';
import { param } from './route.js';
import { currentSelection, selectionOptions } from './selection.js';

/** @import { Selection } from './activity.js' */
/** @import { Code } from './code.js' */
/** @import { EventSummary } from './data.js' */
/** @import { Model } from './model.js' */
/** @import { Samples } from './tree.js' */
/**
 * @typedef {object} Choice
 * @property {Model} model
 * @property {() => Code} code
 * @property {EventSummary} event  With the figures of the whole page.
 * @property {Selection} selection
 * @property {string} options  That give the selection; empty if there is none.
 * @property {string} key  The same for scenes with the same samples.
 */
/** @typedef {Choice & Samples & {periods: Float64Array, waits: () => Samples}} Scene  `periods` is by stack. */

const withSamples = remembering(choice => choice.key, (/** @type {Choice} */ choice) => {
	const { model } = choice, samples = model.samples(choice.event.index, choice.selection), { states } = model.activity;
	const waits = once(() =>
		model.tree.sum(model.leaves, samples.periods.map((period, stack) => states[stack] ? period : 0), new Float64Array(states.length)));
	return { ...choice, ...samples, waits };
});

/** The scene that the address names. @param {Model} model @param {() => Code} code @returns {Scene} */
export function currentScene(model, code) {
	const { events, axis } = model.data;
	const event = events.find(({ name }) => name === param('event')) ?? events[0];
	const selection = currentSelection(model.activity), options = selectionOptions(axis, selection);
	return withSamples({ model, code, event, selection, options, key: `${event.index} ${options}` });
}
