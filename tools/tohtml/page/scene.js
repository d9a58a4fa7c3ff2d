// What the views draw: the stacks of one event, within the selected range and threads.
import { remembering } from './data.js';
import { param } from './route.js';
import { currentSelection, selectionOptions } from './selection.js';

/** @import { Selection } from './activity.js' */
/** @import { Code } from './code.js' */
/** @import { EventSummary } from './data.js' */
/** @import { Model, Stack } from './model.js' */
/**
 * @typedef {object} Scene
 * @property {Model} model
 * @property {() => Code} code
 * @property {EventSummary} event  With the figures of the whole page.
 * @property {Selection} selection
 * @property {string} options  That give the selection; empty if there is none.
 * @property {string} key  The same for scenes with the same stacks.
 * @property {Stack[]} stacks
 * @property {number} period  Of those stacks.
 * @property {number} count
 */

const withStacks = remembering(scene => scene.key, (/** @type {Omit<Scene, 'stacks' | 'period' | 'count'>} */ scene) => {
	const stacks = scene.model.stacks(scene.event.index, scene.selection);
	return { ...scene, stacks, period: periodOf(stacks), count: stacks.reduce((sum, { count }) => sum + count, 0) };
});

/** @param {Stack[]} stacks */
export function periodOf(stacks) {
	return stacks.reduce((sum, { period }) => sum + period, 0);
}

/** The scene that the address names. @param {Model} model @param {() => Code} code @returns {Scene} */
export function currentScene(model, code) {
	const { events, axis } = model.data;
	const event = events.find(({ name }) => name === param('event')) ?? events.find(({ wall }) => wall) ?? events[0];
	const selection = currentSelection(model.activity), options = selectionOptions(axis, selection);
	return withStacks({ model, code, event, selection, options, key: `${event.index} ${options}` });
}
