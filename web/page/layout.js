// Where the steps of a job go, and the lines between them. Inputs come before their readers.

/** In pixels. */
export const cardWidth = 220, cardGap = 52, laneWidth = 12;

/** The nodes in columns, each as late as its readers allow. Null if an edge would pass a column by. */
export function stages(nodes) {
  const depths = nodes.map(() => 0);
  for (const node of nodes.toReversed()) {
    for (const {from} of node.inputs) depths[from] = Math.max(depths[from], depths[node.id] + 1);
  }
  if (nodes.some(node => node.inputs.some(({from}) => depths[from] > depths[node.id] + 1))) return null;
  const columns = [];
  for (const node of nodes) (columns[depths[node.id]] ??= []).push(node);
  return columns.reverse();
}

/** Every edge, with a lane of its own beside a list of the nodes. Short edges get the inner lanes. */
export function edgesOf(nodes) {
  const edges = nodes.flatMap(node => node.inputs.map((input, index) =>
    ({...input, to: node.id, entry: (index + 1) / (node.inputs.length + 1)})));
  const lanes = [];
  for (const edge of edges.sort((one, other) => (one.to - one.from) - (other.to - other.from))) {
    const free = lanes.findIndex(lane => lane.every(other => other.to <= edge.from || edge.to <= other.from));
    edge.lane = free < 0 ? lanes.length : free;
    (lanes[edge.lane] ??= []).push(edge);
  }
  return edges;
}

const arrowhead = 'm-6,-3.5 l5,3.5 l-5,3.5';

/** From a card to one in the next column. */
export function lineAcross(from, to, edge) {
  const [x1, y1] = [from.offsetLeft + from.offsetWidth, from.offsetTop + from.offsetHeight / 2];
  const [x2, y2] = [to.offsetLeft, to.offsetTop + to.offsetHeight * edge.entry];
  return {path: `M${x1},${y1} C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2} ${arrowhead}`,
          label: {x: x2 - 8, y: y2 - 7}};
}

/** From a line of a list, down its lane, to a later one. */
export function lineDown(from, to, edge) {
  const [y1, y2] = [from.offsetTop + from.offsetHeight * 0.75, to.offsetTop + to.offsetHeight * 0.3];
  const x = from.offsetLeft - laneWidth * (edge.lane + 1.5);
  return {path: `M${from.offsetLeft},${y1} H${x + 5} q-5,0 -5,5 V${y2 - 5} q0,5 5,5 H${to.offsetLeft} ${arrowhead}`};
}
