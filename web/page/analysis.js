// What two readings of a job say: rates, the bottleneck, and the splits that hold time back.

/** A split must be silent for this many milliseconds before it is blamed. */
const patience = 5000;

/** Each node, with its rows a second, and the shares of time that its worst partition worked and waited. */
export function withRates(job, earlier) {
  // A job that has restarted counts from zero again.
  const before = earlier && earlier.seconds < job.seconds ? earlier : null;
  const seconds = job.seconds - (before?.seconds ?? 0) || 1;
  const isOver = !['RUNNING', 'RESTARTING'].includes(job.status);
  return job.nodes.map((node, id) => {
    const was = before?.nodes[id];
    const share = field =>
      Math.min(1, Math.max(0, ...node[field].map((total, i) => (total - (was?.[field][i] ?? 0)) / seconds)));
    const ended = node.ended || isOver;
    const rate = ended ? 0 : Math.max(0, node.rows - (was?.rows ?? 0)) / seconds;
    return {...node, id, ended, rate, splits: ended ? [] : node.splits,
            parallelism: node.busy.length, busy: share('busy'), waiting: share('backpressured')};
  });
}

/** The node that works most of the time and waits for no other. */
export function bottleneck(nodes) {
  const holdsUp = node => node.inputs.length === 0 || node.inputs.some(input => nodes[input.from].waiting > 0.2);
  return nodes.filter(node => !node.ended && node.busy > 0.5 && node.waiting < 0.5 && holdsUp(node))
              .sort((one, other) => other.busy - one.busy)[0];
}

/** The splits of all sources, slowest first, each with how far it is behind and whether it is to blame. */
export function splitsOf(nodes) {
  const reached = split => split.watermark ?? -Infinity;
  const splits = nodes.flatMap(node => node.splits.map(split => ({...split, source: node.name})))
                      .sort((one, other) => reached(one) - reached(other) || 0);
  const furthest = Math.max(...splits.map(reached));
  const slowest = splits.find(split => !split.idle);
  const matters = nodes.some(node => node.waits_for_time);
  return splits.map(split => ({
    ...split,
    behind: furthest - reached(split),
    stuck: matters && !split.idle && reached(split) === reached(slowest) &&
           split.silent >= patience && reached(split) < furthest,
  }));
}
