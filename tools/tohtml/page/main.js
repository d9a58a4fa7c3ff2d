// Draws the view that the address names.
import { arrangedCode, assemblyView, chosenCopy } from './assembly.js';
import { Code } from './code.js';
import { once } from './data.js';
import { diffView } from './diff.js';
import { button, byId, el, explainFigure, link } from './dom.js';
import { chainNote } from './flame.js';
import { afterKey, onKey } from './keys.js';
import { listFunction, strayNote } from './listing.js';
import { loopsIn } from './loops.js';
import { Model } from './model.js';
import { overview } from './overview.js';
import { follow } from './position.js';
import { rankings } from './rankings.js';
import { currentPath, encodePath, go, param, placeAt, record, viewLink } from './route.js';
import { currentScene } from './scene.js';
import { leaveOutIdleAtFirst, selectionBadge, strayParts } from './selection.js';
import { sourceView } from './source.js';
import { timeline } from './timeline.js';

/** @import { DiffData, ProfileData } from './data.js' */
/** @import { Scene } from './scene.js' */

/** @param {string} name  Of the parameter. @param {string} label @param {string[][]} options  Value and text. */
function parameterChooser(name, label, options, chosen = param(name)) {
	const select = el('select', '', ...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
	return Object.assign(select, { id: name, ariaLabel: label, title: label, onchange: () => go({ [name]: select.value }) });
}

/** @param {string} view */
function drawTabs(view) {
	byId('tabs').replaceChildren(...[['', 'Overview'], ['source', 'Source'], ['assembly', 'Assembly']].map(([name, text]) =>
		Object.assign(viewLink({ view: name }, text), { ariaCurrent: name === view ? 'page' : null })));
}

/** The assembly's panes fill what the timeline leaves of the window. Their height must be known before they are scrolled. */
function fitPanes() {
	if (param('view') === 'assembly')
		byId('view').style.setProperty('--timeline', `${byId('timeline').offsetHeight}px`);
}

/** @param {Scene} scene */
function drawTimeline(scene) {
	const { dataset } = byId('timeline'), key = `${scene.key} ${param('unfold')}`;
	if (dataset.drawn === key)
		return;
	dataset.drawn = key;
	const lanes = () => byId('timeline').firstElementChild, top = lanes()?.scrollTop;
	byId('timeline').replaceChildren(...timeline(scene));
	if (top)
		lanes()?.scrollTo(0, top);
}

/** With the most self cost. In wall-clock time that would be the wait itself, so there the user's line counts. @param {Scene} scene */
function hottestFunction(scene) {
	/** @template {{self: number}} Row @param {Row[]} rows @returns {Row | undefined} */
	const hottest = rows => [...rows].sort((a, b) => b.self - a.self)[0];
	const { own, funcs } = rankings(scene), line = scene.event.hasWaits ? hottest(own())?.subject : undefined;
	return line?.func ?? hottest(funcs())?.subject ?? scene.model.funcs[0];
}

/** @param {Scene} scene */
function chosenPath(scene) {
	const path = currentPath(scene.model);
	return path.length ? path : [{ line: null, func: hottestFunction(scene) }];
}

let idleWork = 0;

/** While the user reads, works out what the likeliest next clicks will need. @param {Scene} scene */
function prepareAhead(scene) {
	const listing = () => listFunction(scene, chosenPath(scene));
	const forSource = [() => listing().hotRows(), () => listing().callers(), () => listing().rows.map(listing().callsOn), () => loopsIn(scene.model, listing())];
	const { own, loops, funcs, lines } = rankings(scene);
	const tasks = [own, loops, funcs, lines, ...forSource, scene.code, () => {
		const copy = chosenCopy(scene.code(), listing());
		return copy?.hasCode && arrangedCode(scene, listing(), copy.id);
	}];
	const next = () => {
		tasks.shift()?.();
		if (tasks.length)
			idleWork = setTimeout(next, 10);
	};
	clearTimeout(idleWork);
	requestAnimationFrame(() => { idleWork = setTimeout(next, 100); });
}

/** @param {Model} model @param {() => Code} code */
function drawProfile(model, code) {
	const scene = currentScene(model, code), { event } = scene;
	const view = ['source', 'assembly'].includes(param('view')) ? param('view') : '';
	drawTabs(view);
	document.body.onpointerover = ({ target }) => explainFigure(target, event);
	prepareAhead(scene);
	byId('controls').replaceChildren(selectionBadge(model.data.axis, scene.selection),
		view && parameterChooser('percent', 'Shares (p)', [['', '% of the function'], ['global', '% of the whole']]),
		parameterChooser('event', 'Event (e)', model.data.events.map(({ name }) => [name, name]), event.name));
	drawTimeline(scene);
	fitPanes();
	if (view && param('path') && encodePath(currentPath(model)) !== param('path'))
		return el('div', '', strayNote('function or call'), viewLink({ ...placeAt([]), view: '' }, 'Go to the overview'));
	const path = view ? chosenPath(scene) : [];
	if (view && scene.roots.length)
		record({ path: encodePath(path) });
	document.title = `${path.at(-1)?.func.plain ?? (model.data.command || event.name)} · hotlines`;
	const drawn = !view ? overview(scene) : view === 'source' ? sourceView(scene, path) : assemblyView(scene, path);
	if (path[0]?.chain)
		drawn.prepend(chainNote(path[0].chain, path));
	if (param('event') && param('event') !== event.name)
		drawn.prepend(el('p', 'note', `This page has no event named ${param('event')}, and shows ${event.name}.`));
	drawn.prepend(...strayParts(model.activity).map(part => el('p', 'note stray', `The link names ${part} that this recording does not have, and it is ignored.`)));
	return drawn;
}

/** @param {DiffData} diff */
function drawDiff(diff) {
	document.title = 'What changed · hotlines';
	byId('controls').replaceChildren(parameterChooser('event', 'Event (e)', diff.totals.map(({ event }) => [event, event])));
	return diffView(diff, diff.totals.find(({ event }) => event === param('event')) ?? diff.totals[0]);
}

/** The theme is no step: once chosen, it stays through Back. */
function setUpTheme() {
	const { dataset } = document.documentElement, system = matchMedia('(prefers-color-scheme: dark)');
	let chosen = '';
	const apply = () => {
		if (chosen && chosen !== param('theme'))
			record({ theme: chosen });
		chosen = ['light', 'dark'].includes(param('theme')) ? param('theme') : '';
		dataset.theme = chosen || (system.matches ? 'dark' : 'light');
	};
	system.addEventListener('change', apply);
	addEventListener('popstate', apply);
	apply();
	byId('theme').onclick = () => {
		chosen = dataset.theme === 'dark' ? 'light' : 'dark';
		apply();
	};
}

/** Whatever was drawn stays below it. @param {ErrorEvent} event */
function showFailure({ error }) {
	// A ResizeObserver's harmless complaint comes without one.
	if (!error)
		return;
	document.getElementById('failure')?.remove();
	byId('view').prepend(Object.assign(el('p', 'note', `The page met an error that it did not expect: ${error} `,
		button('', () => history.back(), 'Go back'), ' ', link('#', 'Start again at the overview')), { id: 'failure', role: 'alert' }));
	scrollTo(0, 0);
}

/** @param {ProfileData | DiffData} data */
function start(data) {
	setUpTheme();
	addEventListener('keyup', afterKey);
	addEventListener('keydown', onKey);
	if ('totals' in data) {
		follow(() => drawDiff(data));
	} else {
		new ResizeObserver(fitPanes).observe(byId('timeline'));
		const model = new Model(data), code = once(() => new Code(model));
		leaveOutIdleAtFirst(model.activity);
		follow(() => drawProfile(model, code));
	}
}

addEventListener('error', showFailure);
start(JSON.parse(byId('data').textContent ?? ''));
