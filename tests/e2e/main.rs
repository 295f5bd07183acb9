//! End-to-end tests: each starts the real binary and checks what a user or the kernel can see.
//!
//! TABSCOPE names another binary to test, and TABSCOPE_SEED another seed. TABSCOPE_FAULTS and
//! TABSCOPE_PROGRAMS make the fault test and the pruning test longer.

#[path = "../common/mod.rs"]
mod common;

mod back_pressure;
mod bad_input;
mod compositor;
mod crashes;
mod demo;
mod explore;
mod fault_storm;
mod hangs;
mod lifetime;
mod limits;
mod messages;
mod navigation;
mod origins;
mod pruning;
mod realms;
mod run;
mod running_out;
mod sandbox;
mod saved_tokens;
mod screenshots;
mod shared_state;
mod shell;
mod threads;
mod zygote;
