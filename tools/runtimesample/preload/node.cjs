// Profiles the thread that loads it, through a session within the process: no port is opened.
'use strict';
const fs = require('fs');
const { Session } = require('inspector');
const { Worker, isMainThread } = require('worker_threads');

const folder = process.env.RUNTIMESAMPLE_FOLDER;
const freq = Number(process.env.RUNTIMESAMPLE_FREQ); // 0 for the heap
const HEAP_INTERVAL_BYTES = 32768;
const FIRST_SAVE_MS = 1000, LONGEST_UNSAVED_MS = 16000;
const session = new Session();
let isRunning = false, pieces = 0;

// Within a thread, the answer comes before the call returns.
function ask(method, parameters) {
	let answer;
	session.post(method, parameters, (error, result) => { answer = result; });
	return answer;
}

function start() {
	isRunning = true;
	if (freq) {
		ask('Profiler.enable');
		ask('Profiler.setSamplingInterval', { interval: Math.ceil(1e6 / freq) });
		ask('Profiler.start');
	} else {
		ask('HeapProfiler.startSampling', { samplingInterval: HEAP_INTERVAL_BYTES });
	}
}

// V8 counts a function's samples by line, but does not say which sample was where. Each line gets
// a node, and the lines take turns, so that every span of time has them in V8's proportions.
function spreadLines(profile) {
	const nodes = new Map(profile.nodes.map(node => [node.id, node]));
	const turns = new Map();
	let lastId = profile.nodes.reduce((most, node) => Math.max(most, node.id), 0);

	for (const parent of nodes.values()) {
		for (const node of (parent.children || []).map(id => nodes.get(id))) {
			if (!node.positionTicks || node.positionTicks.length < 2)
				continue;
			turns.set(node.id, node.positionTicks.map(tick => {
				profile.nodes.push({ id: ++lastId, callFrame: node.callFrame, positionTicks: [tick] });
				parent.children.push(lastId);
				return { id: lastId, ticks: tick.ticks, taken: 0.5 };
			}));
			delete node.positionTicks;
		}
	}
	profile.samples = profile.samples.map(id => {
		if (!turns.has(id))
			return id;
		const line = turns.get(id).reduce((a, b) => b.taken / b.ticks < a.taken / a.ticks ? b : a);
		line.taken++;
		return line.id;
	});
}

function save() {
	if (!isRunning)
		return;
	isRunning = false;
	try {
		const { profile } = ask(freq ? 'Profiler.stop' : 'HeapProfiler.stopSampling');
		const [pid, , tid] = fs.readlinkSync('/proc/thread-self').split('/');
		const name = `${folder}/${pid}-${tid}-${pieces++}`;

		if (freq)
			spreadLines(profile);
		fs.writeFileSync(name, JSON.stringify(profile));
		fs.renameSync(name, `${name}.json`);
	} catch {
		// The recording is over, or this thread may not write. The program must not fail for it.
	}
}

// A thread that is killed saves nothing, so what it has is put aside from time to time.
function saveAfter(delay) {
	setTimeout(() => {
		save();
		if (!fs.existsSync(folder))
			return;
		start();
		saveAfter(Math.min(2 * delay, LONGEST_UNSAVED_MS));
	}, delay).unref();
}

// The program's own listeners decide what Ctrl-C does; ours is gone when they run. True if it has none.
function interrupt() {
	process.removeListener('SIGINT', onSignal);
	save();
	return !process.listenerCount('SIGINT');
}

function onSignal() {
	if (interrupt())
		process.kill(process.pid, 'SIGINT');
}

// Runs in a thread of its own, which can break into a main thread that is busy.
function watch(stopFile) {
	let main;
	const timer = setInterval(() => {
		if (main || !require('fs').existsSync(stopFile))
			return;
		main = new (require('inspector').Session)();
		main.connectToMainThread();
		main.post('Runtime.evaluate', { expression: 'process[Symbol.for("runtimesample")]()' }, (error, answer) => {
			main.disconnect();
			clearInterval(timer);
			if (!error && answer.result.value)
				process.kill(process.pid, 'SIGINT');
		});
	}, 50);
}

function outliveInterrupt() {
	process.prependListener('SIGINT', onSignal);
	// A program that sends itself the signal may never come to the event that would bring it to us.
	const { kill } = process;
	process.kill = function (pid, signal) {
		if ([0, process.pid].includes(Number(pid)) && ['SIGINT', 2].includes(signal))
			interrupt();
		return kill.apply(this, arguments);
	};
	Object.defineProperty(process, Symbol.for('runtimesample'), {
		value: () => process.listeners('SIGINT').includes(onSignal) && interrupt(),
	});
	new Worker(`(${watch})(${JSON.stringify(`${folder}/stop`)})`, { eval: true, env: {}, execArgv: [] })
		.on('error', () => {}).unref();
}

if (folder && fs.existsSync(folder)) {
	session.connect();
	if (isMainThread)
		outliveInterrupt();
	if (freq)
		saveAfter(FIRST_SAVE_MS);
	process.on('exit', save);
	start();
}
