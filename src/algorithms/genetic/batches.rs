//! Breeding with operators that live in another process. A message costs as much as dozens of calls, so each
//! operator gets all of a generation's work at once.

use super::breeder::Breeder;
use super::genes::Gene;
use super::plugged::Slot;
use super::population::Population;
use crate::search::{Birth, Halt, Run};

impl Breeder {
    /// This many children with their padding, or none if an operator has ended the run with a solution.
    pub fn breed_in_batches(
        &mut self,
        parents: &Population,
        count: usize,
        run: &mut Run,
    ) -> Result<Vec<Vec<Gene>>, Halt> {
        let n = self.recipe.n;
        let couples = count.div_ceil(2);
        if let Some(selection) = self.batched(Slot::Selection) {
            let places = selection.select(parents.conflicts(), 2 * couples, run)?;
            if places.is_empty() {
                return Ok(Vec::new());
            }
            self.own_pool = places.into_iter().rev().map(|place| place as usize).collect();
        } else {
            self.prepare(parents.conflicts(), couples, &mut run.rng);
        }

        let mut children: Vec<Vec<Gene>> = Vec::new();
        let mut crossed = Vec::new();
        let mut mates = Vec::new();
        while children.len() < count {
            let couple = self.next_couple(parents.conflicts(), &mut run.rng);
            for couple in couple.children().into_iter().take(count - children.len()) {
                let [first, second] = couple.parents.map(|place| parents.board(place));
                let mut child = first.to_vec();
                if couple.is_crossed && self.batched(Slot::Crossover).is_some() {
                    crossed.push(children.len());
                    mates.extend([&first[..n], &second[..n]]);
                } else if couple.is_crossed {
                    self.crosser.cross(first, second, &mut child);
                }
                if self.births.is_some() {
                    self.note_birth(couple, parents, &child);
                }
                children.push(child);
            }
        }
        if !crossed.is_empty()
            && let Some(crossover) = self.batched(Slot::Crossover)
        {
            deliver(crossover.vary(&mates, run)?, &crossed, &mut children);
            self.note_stages(&crossed, &children, |birth| &mut birth.crossed);
        }

        let mut mutated = Vec::from_iter(0..children.len());
        mutated.retain(|_| self.can_vary() && run.rng.beats(self.recipe.mutation_odds));
        match self.batched(Slot::Mutation) {
            _ if mutated.is_empty() => {}
            Some(mutation) => {
                let boards: Vec<&[Gene]> = mutated.iter().map(|&place| &children[place][..n]).collect();
                deliver(mutation.vary(&boards, run)?, &mutated, &mut children);
            }
            None => {
                mutated.iter().for_each(|&place| self.mutator.mutate(&mut children[place][..n], &mut run.rng))
            }
        }
        self.note_stages(&mutated, &children, |birth| &mut birth.mutated);
        if let Some(repairer) = &mut self.repairer {
            children.iter_mut().for_each(|child| repairer.repair(&mut child[..n], &mut run.rng));
            self.note_stages(&Vec::from_iter(0..children.len()), &children, |birth| &mut birth.repaired);
        }
        Ok(children)
    }

    fn note_stages(
        &mut self,
        places: &[usize],
        children: &[Vec<Gene>],
        stage: fn(&mut Birth) -> &mut Option<Vec<u32>>,
    ) {
        for &place in places.iter().filter(|&&place| place < children.len()) {
            self.note_stage(place, &children[place], stage);
        }
    }
}

/// Counts, scores and offers the children one at a time, so a limit or a solution ends the run as it would otherwise.
pub fn admit_all(
    children: &[Vec<Gene>],
    population: &mut Population,
    breeder: &mut Breeder,
    stops_at_solution: bool,
    run: &mut Run,
) -> Result<(), Halt> {
    for child in children {
        if stops_at_solution && run.best() == 0 {
            break;
        }
        run.count(1)?;
        let conflicts = breeder.counter.conflicts(child);
        population.next_mut().copy_from_slice(child);
        breeder.admit(conflicts, population, run)?;
    }
    Ok(())
}

/// Puts the boards at these places. Without boards the run is over, and no child is left.
fn deliver(boards: Vec<Vec<u32>>, places: &[usize], children: &mut Vec<Vec<Gene>>) {
    if boards.is_empty() {
        children.clear();
    }
    for (board, &place) in boards.iter().zip(places) {
        children[place].iter_mut().zip(board).for_each(|(gene, &column)| *gene = column as Gene);
    }
}
