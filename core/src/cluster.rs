//! Grouping nearby points by median splits.

/// Orders centres so that every aligned power of two of them, from `least` on, is a compact cluster.
pub fn cluster<T>(items: &mut [([f32; 3], T)], least: usize) {
    if items.len() <= least.max(1) {
        return;
    }
    let (mut low, mut high) = (items[0].0, items[0].0);
    for (centre, _) in &*items {
        for k in 0..3 {
            low[k] = if centre[k] < low[k] { centre[k] } else { low[k] };
            high[k] = if centre[k] > high[k] { centre[k] } else { high[k] };
        }
    }
    let axis =
        (1..3).fold(0, |best, k| if high[k] - low[k] > high[best] - low[best] { k } else { best });
    let middle = items.len().next_power_of_two() / 2;
    // Floats that are not negative are ordered like their bits.
    items.select_nth_unstable_by_key(middle, |item| (item.0[axis] - low[axis]).to_bits());
    let (lower, upper) = items.split_at_mut(middle);
    cluster(lower, least);
    cluster(upper, least);
}
