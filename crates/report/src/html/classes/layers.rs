//! Places boxes in layers, and routes lines between those of neighbouring layers.

const BETWEEN_LAYERS: f64 = 44.0;
const BETWEEN_CELLS: f64 = 16.0;
const MARGIN: f64 = 22.0;
const SWEEPS: usize = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// `along` is the direction in which layers follow each other.
#[derive(Clone, Default)]
struct Cell {
    layer: usize,
    length: f64,
    breadth: f64,
    across: f64,
    /// The other end of each link, and the link's number.
    links: Vec<(usize, usize)>,
}

#[derive(Clone, Default)]
pub(super) struct Layers {
    cells: Vec<Cell>,
    links: Vec<(usize, usize)>,
    /// Where each layer starts and ends.
    bands: Vec<(f64, f64)>,
    is_downward: bool,
}

impl Layers {
    pub fn add(&mut self, layer: usize, (length, breadth): (f64, f64)) -> usize {
        self.cells.push(Cell { layer, length, breadth, ..Cell::default() });
        self.cells.len() - 1
    }

    pub fn link(&mut self, from: usize, to: usize) -> usize {
        let link = self.links.len();
        self.links.push((from, to));
        self.cells[from].links.push((to, link));
        self.cells[to].links.push((from, link));
        link
    }

    /// Left to right, unless that is wider than `room` and top to bottom is narrower.
    pub fn arranged(self, room: f64) -> Self {
        let mut downward = Self { is_downward: true, ..self.clone() };
        for cell in &mut downward.cells {
            std::mem::swap(&mut cell.length, &mut cell.breadth);
        }
        let (rightward, downward) = (self.placed(), downward.placed());
        if rightward.size().0 <= room.max(downward.size().0) { rightward } else { downward }
    }

    fn placed(mut self) -> Self {
        let count = self.cells.iter().map(|cell| cell.layer + 1).max().unwrap_or(0);
        let mut layers = vec![Vec::new(); count];
        for (index, cell) in self.cells.iter().enumerate() {
            layers[cell.layer].push(index);
        }
        let mut start = MARGIN;
        for layer in &layers {
            let length = layer.iter().map(|&cell| self.cells[cell].length).fold(0.0, f64::max);
            self.bands.push((start, start + length));
            start += length + BETWEEN_LAYERS;
        }
        for _ in 0..SWEEPS {
            for layer in &mut layers {
                layer.sort_by(|&a, &b| self.centre(a, false).total_cmp(&self.centre(b, false)));
                self.pack(layer, false);
            }
            layers.iter().rev().for_each(|layer| self.pack(layer, true));
        }
        let edges = self.cells.iter().map(|cell| cell.across - cell.breadth / 2.0);
        let shift = MARGIN - edges.fold(f64::INFINITY, f64::min);
        self.cells.iter_mut().for_each(|cell| cell.across += shift);
        self
    }

    fn neighbours(&self, cell: usize, later: bool) -> impl Iterator<Item = (&Cell, usize)> {
        let cell = &self.cells[cell];
        let all = cell.links.iter().map(|&(other, link)| (&self.cells[other], link));
        all.filter(move |(other, _)| (other.layer > cell.layer) == later)
    }

    /// The middle of a cell's neighbours on one side.
    fn centre(&self, cell: usize, later: bool) -> f64 {
        match self.neighbours(cell, later).count() {
            0 => self.cells[cell].across,
            count => {
                self.neighbours(cell, later).map(|(other, _)| other.across).sum::<f64>()
                    / count as f64
            }
        }
    }

    /// Keeps the order, and moves cells that would overlap as one block, to their mean pull.
    fn pack(&mut self, layer: &[usize], later: bool) {
        let (mut offsets, mut end) = (Vec::new(), 0.0);
        let mut blocks: Vec<(f64, usize)> = Vec::new();
        for &cell in layer {
            let offset = end + self.cells[cell].breadth / 2.0;
            end += self.cells[cell].breadth + BETWEEN_CELLS;
            offsets.push(offset);
            let (mut shift, mut size) = (self.centre(cell, later) - offset, 1);
            while let Some(&(other, others)) = blocks.last().filter(|last| last.0 > shift) {
                shift = (shift * size as f64 + other * others as f64) / (size + others) as f64;
                size += others;
                blocks.pop();
            }
            blocks.push((shift, size));
        }
        let shifts = blocks.into_iter().flat_map(|(shift, size)| std::iter::repeat_n(shift, size));
        for ((&cell, offset), shift) in layer.iter().zip(offsets).zip(shifts) {
            self.cells[cell].across = offset + shift;
        }
    }

    pub fn size(&self) -> (f64, f64) {
        let edges = self.cells.iter().map(|cell| cell.across + cell.breadth / 2.0);
        let end = self.bands.last().map_or(0.0, |band| band.1);
        self.orient(
            (end + BETWEEN_LAYERS + MARGIN).ceil(),
            (edges.fold(0.0, f64::max) + MARGIN).ceil(),
        )
    }

    pub fn frame(&self, cell: usize) -> Frame {
        let Cell { length, breadth, across, .. } = self.cells[cell];
        let (x, y) = self.orient(self.side(cell, false).round(), (across - breadth / 2.0).round());
        let (width, height) = self.orient(length, breadth);
        Frame { x, y, width, height }
    }

    /// An SVG path that bends only between layers, where nothing is in its way.
    pub fn route(&self, link: usize) -> String {
        let (from, to) = self.links[link];
        let onward = self.cells[to].layer > self.cells[from].layer;
        let (start, end) = (self.port(from, onward, link), self.port(to, !onward, link));
        let (leave, enter) = (self.border(from, onward), self.border(to, !onward));
        // An arrowhead needs a straight end.
        let enter = enter + if onward { -8.0 } else { 8.0 };
        let middle = leave.midpoint(enter);
        [
            self.point('M', self.side(from, onward), start),
            self.point('L', leave, start),
            self.point('C', middle, start),
            self.point(' ', middle, end),
            self.point(' ', enter, end),
            self.point('L', self.side(to, !onward), end),
        ]
        .concat()
    }

    /// An SVG path between any two cells, which may cross others.
    pub fn shortcut(&self, from: usize, to: usize) -> String {
        let (start, end) = (&self.cells[from], &self.cells[to]);
        let (leaves_late, enters_late) = (end.layer >= start.layer, end.layer <= start.layer);
        let (leave, enter) = (self.side(from, leaves_late), self.side(to, enters_late));
        let reach = ((enter - leave).abs() / 2.0).max(BETWEEN_LAYERS * 1.5);
        let swing = |later| if later { reach } else { -reach };
        [
            self.point('M', leave, start.across - 6.0),
            self.point('C', leave + swing(leaves_late), start.across - 6.0),
            self.point(' ', enter + swing(enters_late), end.across + 6.0),
            self.point(' ', enter, end.across + 6.0),
        ]
        .concat()
    }

    /// Links fan out along a side, in the order of their other ends.
    fn port(&self, cell: usize, later: bool, link: usize) -> f64 {
        let mut links: Vec<_> = self.neighbours(cell, later).collect();
        links.sort_by(|a, b| a.0.across.total_cmp(&b.0.across));
        let index = links.iter().position(|(_, other)| *other == link).unwrap_or(0);
        let Cell { across, breadth, .. } = self.cells[cell];
        across + breadth * 0.8 * ((index as f64 + 0.5) / links.len() as f64 - 0.5)
    }

    fn border(&self, cell: usize, later: bool) -> f64 {
        let (start, end) = self.bands[self.cells[cell].layer];
        if later { end } else { start }
    }

    fn side(&self, cell: usize, later: bool) -> f64 {
        let middle = self.border(cell, false).midpoint(self.border(cell, true));
        middle + self.cells[cell].length * if later { 0.5 } else { -0.5 }
    }

    fn point(&self, command: char, along: f64, across: f64) -> String {
        let (x, y) = self.orient(along, across);
        format!("{command}{x:.0},{y:.0}")
    }

    fn orient(&self, along: f64, across: f64) -> (f64, f64) {
        if self.is_downward { (across, along) } else { (along, across) }
    }
}
