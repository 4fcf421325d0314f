//! Which error numbers make the same complaint.

use super::codes::number;
use crate::language::Finding;

/// Codes that report one fault, and differ by the hint that they add.
const FAMILIES: &[&[u32]] = &[
    &[2339, 2551, 2550, 2568, 2576, 2812],
    &[2304, 2552, 2570, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593, 2662, 2663, 2867, 2868, 2311],
    &[2305, 2724, 2459, 2460, 2614, 2694],
    &[1192, 2613],
    &[2353, 2561],
    &[2322, 2820, 2375, 2412, 2719],
    &[2345, 2379],
    &[2739, 2740, 2741],
    &[2503, 2833],
    &[2307, 2792, 2732],
    &[2834, 2835],
    &[2554, 2794],
    &[2559, 2560],
    &[4113, 4117],
    &[7053, 7052],
];

/// The first number of the finding's family.
pub fn family(finding: &Finding) -> u32 {
    let number = number(finding);
    FAMILIES.iter().find(|numbers| numbers.contains(&number)).map_or(number, |numbers| numbers[0])
}
