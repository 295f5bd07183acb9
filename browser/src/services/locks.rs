//! One origin's <https://w3c.github.io/web-locks/#lock-manager>.

use super::budget::Charge;
use super::claims::{Claims, Place};
use super::{Address, Outbox};
use std::collections::BTreeMap;
use tabscope_protocol::service::{LockInfo, Notice};

/// A lock that is held, or a request for one.
struct Lock {
    name: String,
    place: Place,
    is_exclusive: bool,
    _charge: Charge,
}

#[derive(Clone, Copy, PartialEq)]
pub enum IfBusy {
    Wait,
    GiveUp,
    Steal,
}

#[derive(Default)]
pub struct Locks {
    locks: BTreeMap<Address, Lock>,
    by_name: BTreeMap<String, Claims>,
    last_place: Place,
}

impl Locks {
    pub fn request(
        &mut self,
        from: Address,
        (name, is_exclusive): (String, bool),
        if_busy: IfBusy,
        charge: Charge,
        outbox: &mut Outbox,
    ) {
        self.release(from, outbox);
        self.last_place += 1;
        let place = if if_busy == IfBusy::Steal { -self.last_place } else { self.last_place };
        let claims = self.by_name.entry(name.clone()).or_default();
        let robbed = if if_busy == IfBusy::Steal { claims.met_from(Place::MIN) } else { Vec::new() };
        claims.add(place, from, is_exclusive || if_busy == IfBusy::Steal);
        let is_met = claims.is_met(place);
        self.locks.insert(from, Lock { name, place, is_exclusive, _charge: charge });
        for (_, holder) in robbed {
            self.release(holder, outbox);
            outbox.send(holder, Notice::LockStolen);
        }
        if is_met {
            outbox.send(from, Notice::LockGranted);
        } else if if_busy == IfBusy::GiveUp {
            self.release(from, outbox);
            outbox.send(from, Notice::LockUnavailable);
        }
    }

    pub fn release(&mut self, holder: Address, outbox: &mut Outbox) {
        let Some(Lock { name, place, .. }) = self.locks.remove(&holder) else { return };
        let Some(claims) = self.by_name.get_mut(&name) else { return };
        claims.remove(place).into_iter().for_each(|(_, next)| outbox.send(next, Notice::LockGranted));
        if claims.is_empty() {
            self.by_name.remove(&name);
        }
    }

    /// In the order of their requests.
    pub fn snapshot(&self, number_of_client: impl Fn(&Address) -> u64) -> Vec<LockInfo> {
        let mut locks: Vec<(&Address, &Lock)> = self.locks.iter().collect();
        locks.sort_by_key(|(_, lock)| lock.place);
        let describe = |(holder, lock): (&Address, &Lock)| LockInfo {
            name: lock.name.clone(),
            is_exclusive: lock.is_exclusive,
            is_held: self.by_name[&lock.name].is_met(lock.place),
            client: number_of_client(holder),
        };
        locks.into_iter().map(describe).collect()
    }

    pub fn forget(&mut self, has_gone: &dyn Fn(&Address) -> bool, outbox: &mut Outbox) {
        let gone: Vec<Address> = self.locks.keys().copied().filter(has_gone).collect();
        gone.into_iter().for_each(|holder| self.release(holder, outbox));
    }
}
