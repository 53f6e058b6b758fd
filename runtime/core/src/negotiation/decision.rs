//! The decision of one joint group.

use super::Negotiation;
use super::account::Account;
use super::effort::Allowance;
use super::group::{Group, Point};
use super::price::{self, Price};
use super::scorer::{ClauseRunner, Party, Scorer, Trouble};
use super::search::{Outcome, SEARCH_FROM, Search};
use super::sweep::Sweep;
use crate::eval::sensed::Senses;
use crate::explanation::{Choice, Depth, FactoryView, Inquiry, Manner};
use crate::session::{Session, Workspace};
use crate::state::node::NodeId;
use crate::state::profile::Profile;
use ease_ir::*;

/// The tick's work ran out. The interpreter also knows at which engineer and place.
struct Overrun(Option<(NodeId, Fault)>);

impl Session<'_> {
    pub(super) fn decide_group(&mut self, factories: u64, negotiation: &mut Negotiation) {
        let Negotiation { engineers, group, parties, lists, .. } = negotiation;
        parties.clear();
        for &(engineer, priority) in &*engineers {
            let node = &self.instance.tree[engineer];
            let clauses = self.current_clauses(engineer, lists.empty);
            let clauses = clauses.filter(|clause| clause.factories & factories != 0);
            parties.extend(
                clauses.map(|clause| Party::new(self.ir, clause, engineer, node, priority)),
            );
        }
        group.set_up(self.body, factories, (&self.instance.frames, lists), parties);

        let winner = match lists.longest(factories) {
            Some(longest) if group.size as u64 > limits::COMBINATIONS => {
                let span = self.body.factories[longest.factory].span;
                negotiation.reports.push((None, FaultKind::TooManyCombinations.at(span)));
                self.leave_undecided(group, Manner::Refused);
                None
            }
            _ => self.winner_within_limit(negotiation),
        };
        let Negotiation { group, decisions, lists, .. } = negotiation;
        for along in &group.axes {
            let index = winner.map(|winner| along.index_of(winner));
            if along.is_list {
                lists.decide(along.factory, index);
            } else {
                let slot = self.body.factories[along.factory].field.slot;
                decisions.push((slot, along.axis.candidate(index.unwrap_or(along.origin))));
            }
        }
    }

    /// None if the tick's work runs out, which is reported.
    fn winner_within_limit(&mut self, negotiation: &mut Negotiation) -> Option<Point> {
        let outcome = self.find_winner(negotiation);
        self.work.scratch.set_rationed(false);
        let Negotiation { group, parties, reports, .. } = negotiation;
        if let Err(Overrun(place)) = outcome {
            let kind = self.work.scratch.run_out();
            let dearest = parties.iter().rev().max_by_key(|party| party.price);
            let place = place.or(dearest.map(|party| (party.engineer, kind.at(party.span))));
            reports.extend(place.map(|(engineer, fault)| (Some(engineer), fault)));
            self.leave_undecided(group, Manner::Negotiated);
        }
        outcome.ok()
    }

    fn leave_undecided(&mut self, group: &Group, how: Manner) {
        self.instance.is_exact = false;
        if let Some(inquiry) = &mut self.instance.inquiry {
            add_unexplained(inquiry, self.body, group, how);
        }
    }

    fn find_winner(&mut self, negotiation: &mut Negotiation) -> Result<Point, Overrun> {
        let Negotiation { group, parties, staging, sweep, search, sample, .. } = negotiation;
        let Workspace { scratch, interpreter, sensed, .. } = &mut *self.work;
        let is_heavy = parties.iter().any(|party| party.is_heavy);
        let native = self.native.filter(|_| !(is_heavy && negotiation.interprets_heavy));
        let kernels = native.zip(self.instance.body).map(|(native, body)| native.kernels(body));
        scratch.set_rationed(is_heavy && kernels.is_some());
        let effort = self.instance.effort;
        let is_searchable = kernels.is_some()
            && !effort.always_sweep
            && group.size >= SEARCH_FROM
            && (group.axes.len() > 1 || !group.axes[0].is_tried_in_full());
        let price = Price::of(group, parties);
        let payment = (price.pay(scratch, group, effort.budget))
            .or_else(|| is_searchable.then(|| price.pay_for_search(scratch))?)
            .ok_or(Overrun(None))?;
        let can_sweep = payment.covers_sweep;

        let senses = Senses::new(
            self.ir,
            self.body,
            self.instance.frames.stamped(scratch),
            sensed,
            self.outside,
        );
        let env = senses.env(self.ir, &self.instance.heap, 0, scratch);
        let runner = ClauseRunner {
            env,
            interpreter,
            kernels,
            profile: self.instance.profile.as_deref_mut(),
        };
        let mut scorer = Scorer::new(runner, group, parties, staging);
        // With a budget this would change decisions that released recordings hold.
        if effort.budget.is_none() && !effort.always_sweep {
            scorer.find_flat_clauses();
        }
        let mut allowance = Allowance::new(payment.budget, self.deadline, group.size);
        let outcome = if is_searchable {
            search.decide(&mut scorer, &mut allowance)
        } else {
            Outcome::NeedsSweep
        };
        let (winner, is_exact) = match outcome {
            Outcome::Exact(winner) => {
                price.refund(scorer.scratch(), payment, allowance.taken);
                (winner, true)
            }
            Outcome::Unfinished(best) if can_sweep || allowance.is_overdue() => (best, false),
            Outcome::NeedsSweep if can_sweep && allowance.has_budget() => {
                (sample.decide(&mut scorer, &mut allowance), false)
            }
            Outcome::NeedsSweep if can_sweep => (sweep.decide(&mut scorer), true),
            _ => return Err(Overrun(None)),
        };
        if scorer.scratch().is_spent() {
            return Err(Overrun(scorer.overrun));
        }
        self.instance.is_exact &= is_exact;

        scorer.go_to(winner);
        for index in 0..scorer.parties.len() {
            let engineer = scorer.parties[index].engineer;
            match scorer.trouble(index, is_exact) {
                Some(Trouble::AtCandidate(fault)) => {
                    negotiation.reports.push((Some(engineer), fault))
                }
                Some(Trouble::Everywhere(fault)) => negotiation.failures.push((engineer, fault)),
                None => {}
            }
            if scorer.parties[index].relaxed {
                negotiation.relaxed.push(engineer);
            }
        }
        if let Some(inquiry) = self.instance.inquiry.as_mut().filter(|it| it.depth > Depth::Cells) {
            let paths =
                scorer.parties.iter().map(|party| self.instance.tree.path(self.ir, party.engineer));
            let paths: Vec<String> = paths.collect();
            explain(inquiry, (self.program, self.body), &mut scorer, sweep, &paths, winner);
        }
        if let Some(profile) = scorer.take_profile() {
            add_to_profile(profile, self.ir, &mut scorer, is_searchable.then_some(&*search));
        }
        Ok(winner)
    }
}

/// Counts a decision for each of its clauses, and marks the one that made the search give up.
#[cold]
fn add_to_profile(
    profile: &mut Profile,
    ir: &Program,
    scorer: &mut Scorer,
    search: Option<&Search>,
) {
    let tick = price::start_explaining(scorer.scratch(), ir);
    let loosest = search.and_then(|search| search.loosest_clause(scorer));
    price::stop_explaining(scorer.scratch(), tick);
    for party in &*scorer.parties {
        let cost = profile.clauses.entry(party.key()).or_default();
        cost.decisions += 1;
        cost.candidates += scorer.group.size as u64;
        if let Some((_, looseness)) = loosest.filter(|(span, _)| *span == party.span) {
            cost.loose += u64::from(looseness.has_bounds);
            cost.unbounded += u64::from(!looseness.has_bounds);
        }
    }
}

/// Adds the account of a decision, if the work for it suffices.
fn explain(
    inquiry: &mut Inquiry,
    (program, body): (&crate::Program, &Body),
    scorer: &mut Scorer,
    sweep: &mut Sweep,
    paths: &[String],
    winner: Point,
) {
    let (group, tick) = (scorer.group, price::start_explaining(scorer.scratch(), program.ir()));
    let known = &inquiry.explanation;
    let before =
        (known.factories.len(), known.surfaces.len(), known.why_not.len(), known.paths.len());
    let is_paid = Price::of(group, scorer.parties).pay(scorer.scratch(), group, None).is_some();
    if is_paid {
        Account::new(program, body, scorer, sweep, paths, winner).add_to(inquiry);
    }
    if !is_paid || scorer.scratch().is_spent() {
        inquiry.explanation.factories.truncate(before.0);
        inquiry.explanation.surfaces.truncate(before.1);
        inquiry.explanation.why_not.truncate(before.2);
        inquiry.explanation.paths.truncate(before.3);
        add_unexplained(inquiry, body, group, Manner::Negotiated);
    }
    price::stop_explaining(scorer.scratch(), tick);
}

/// Shows a group's factories with no score. Their values are filled in once all are decided.
fn add_unexplained(inquiry: &mut Inquiry, body: &Body, group: &Group, how: Manner) {
    inquiry.explanation.factories.extend(group.axes.iter().map(|along| {
        let factory = body.factories[along.factory].field.name.clone();
        FactoryView::plain(Choice { factory, value: Default::default(), text: String::new() }, how)
    }));
}
