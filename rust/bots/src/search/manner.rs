//! How likely a move is from a player who follows a policy, but not exactly.

use bigtwo_core::Play;

use crate::policy::softmax_at;

/// How closely a player follows a policy.
#[derive(Clone, Copy)]
pub struct Manner {
    /// How much less sure of their moves they are than the policy.
    pub temperature: f32,
    /// The share of their moves that are arbitrary.
    pub slip: f32,
}

impl Manner {
    /// Tuned for deals that are weighted: a stricter manner leaves too few that count.
    pub const LOOSE: Manner = Manner { temperature: 2.5, slip: 0.2 };

    /// Their chance of making one of some scored moves.
    pub fn chance(self, moves: &[(Play, f32)], made: usize) -> f32 {
        (1.0 - self.slip) * softmax_at(moves, made, self.temperature)
            + self.slip / moves.len() as f32
    }
}

/// The place of a move among the candidates, which it joins if need be.
pub fn place_among(play: Play, moves: &mut Vec<(Play, f32)>) -> usize {
    moves.iter().position(|&(other, _)| other == play).unwrap_or_else(|| {
        moves.push((play, 0.0));
        moves.len() - 1
    })
}
