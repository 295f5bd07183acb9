//! Finds where probes go in a source. They add no line, no promise and no `await`, so line numbers
//! and the order of microtasks stay as they were.

use super::probes::{Kind, NAME};
use super::scripts::Goal;
use super::syntax;
use oxc_allocator::{Allocator, Vec as ArenaVec};
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

/// Around each addition, so that `Function.prototype.toString` can take it out again.
/// The space keeps a `/` before it from making a line comment.
const OPEN: &str = " /*<probe*/";
const CLOSE: &str = "/*probe>*/";

/// Text to add before the byte at that offset, in order.
pub type Additions = Vec<(usize, String)>;

/// `probe` gives the number by which the probe at an offset will call.
pub fn additions(source: &str, goal: Goal, probe: impl FnMut(usize, Kind) -> usize) -> Additions {
    let mut finder = Finder { probe, additions: Vec::new(), in_optional_chain: false };
    if let Some(parsed) = syntax::parse(&Allocator::default(), source, goal) {
        finder.visit_program(&parsed.program);
        if let Some(last) = parsed.program.body.last() {
            finder.add_return(last.span().end, last.span().end - 1);
        }
    }
    // Stable, so additions at one offset keep the order in which they nest.
    finder.additions.sort_by_key(|(offset, _)| *offset);
    finder.additions
}

pub fn strip(source: &str) -> String {
    let mut parts = source.split(OPEN);
    let first = parts.next().unwrap_or_default();
    parts.fold(first.to_string(), |text, part| text + part.split_once(CLOSE).map_or("", |(_, rest)| rest))
}

struct Finder<F> {
    probe: F,
    additions: Additions,
    /// Wrapping a part of `a?.b.then()` would end its short circuit.
    in_optional_chain: bool,
}

impl<F: FnMut(usize, Kind) -> usize> Finder<F> {
    fn add(&mut self, offset: u32, code: &str) {
        self.additions.push((offset as usize, format!("{OPEN}{code}{CLOSE}")));
    }

    fn call(&mut self, site: u32, kind: Kind) -> String {
        format!("{NAME}({}", (self.probe)(site as usize, kind))
    }

    fn add_statement(&mut self, offset: u32, site: u32, kind: Kind) {
        let call = self.call(site, kind);
        self.add(offset, &format!(";{call});"));
    }

    /// A declaration, so that a script keeps the value of its last statement.
    fn add_return(&mut self, offset: u32, site: u32) {
        let call = self.call(site, Kind::Return);
        self.add(offset, &format!(";{{const _ = {call});}}"));
    }

    /// Passes the expression's value through a probe, which runs once it has been evaluated.
    fn wrap(&mut self, span: Span, site: u32, kind: Kind, inside: impl FnOnce(&mut Self)) {
        let call = self.call(site, kind);
        // The inner brackets keep `return a, b` one argument.
        self.add(span.start, &format!("{call},("));
        inside(self);
        self.add(span.end, "))");
    }

    fn visit_loop_or_branch_body<'a>(&mut self, body: &Statement<'a>) {
        if !matches!(
            body,
            Statement::ExpressionStatement(_) | Statement::ReturnStatement(_) | Statement::ThrowStatement(_)
        ) {
            return self.visit_statement(body);
        }
        let call = self.call(body.span().start, Kind::Statement);
        self.add(body.span().start, &format!("{{{call});"));
        self.visit_statement(body);
        self.add(body.span().end, "}");
    }
}

impl<'a, F: FnMut(usize, Kind) -> usize> Visit<'a> for Finder<F> {
    fn visit_statements(&mut self, statements: &ArenaVec<'a, Statement<'a>>) {
        let in_optional_chain = std::mem::take(&mut self.in_optional_chain);
        for statement in statements {
            use Statement::*;
            if !matches!(
                statement,
                FunctionDeclaration(_) | ImportDeclaration(_) | EmptyStatement(_) | BlockStatement(_)
            ) {
                self.add_statement(statement.span().start, statement.span().start, Kind::Statement);
            }
            self.visit_statement(statement);
        }
        self.in_optional_chain = in_optional_chain;
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.visit_expression(&it.test);
        [Some(&it.consequent), it.alternate.as_ref()]
            .into_iter()
            .flatten()
            .for_each(|body| self.visit_loop_or_branch_body(body));
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        self.visit_for_statement_left(&it.left);
        self.visit_expression(&it.right);
        if !it.r#await {
            return self.visit_loop_or_branch_body(&it.body);
        }
        // Each turn ends in an `await` that the source does not spell out.
        self.add(it.body.span().start, "{");
        self.visit_loop_or_branch_body(&it.body);
        self.add_statement(it.body.span().end, it.span.start, Kind::Await);
        self.add(it.body.span().end, "}");
    }

    fn visit_while_statement(&mut self, it: &WhileStatement<'a>) {
        self.visit_expression(&it.test);
        self.visit_loop_or_branch_body(&it.body);
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        it.init.iter().for_each(|init| self.visit_for_statement_init(init));
        it.test.iter().chain(&it.update).for_each(|part| self.visit_expression(part));
        self.visit_loop_or_branch_body(&it.body);
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        if matches!(it.body, ArrowFunctionBody::FunctionBody(_)) {
            return walk::walk_arrow_function_expression(self, it);
        }
        let call = self.call(it.body.span().start, Kind::Statement);
        self.add(it.body.span().start, &format!("({call}),"));
        self.wrap(it.body.span(), it.body.span().start, Kind::Return, |finder| {
            walk::walk_arrow_function_expression(finder, it)
        });
        self.add(it.body.span().end, ")");
    }

    fn visit_function_body(&mut self, it: &FunctionBody<'a>) {
        walk::walk_function_body(self, it);
        self.add_return(it.span.end - 1, it.span.end - 1);
    }

    /// A bare `return` gets no argument, which an async generator would await.
    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        if let Some(value) = &it.argument {
            return self.wrap(value.span(), it.span.start, Kind::Return, |finder| finder.visit_expression(value));
        }
        self.add(it.span.start, "{");
        self.add_statement(it.span.start, it.span.start, Kind::Return);
        self.add(it.span.end, "}");
    }

    fn visit_yield_expression(&mut self, it: &YieldExpression<'a>) {
        self.wrap(it.span, it.span.start, Kind::Resume, |finder| {
            if let Some(value) = &it.argument {
                finder.wrap(value.span(), it.span.start, Kind::Yield, |finder| finder.visit_expression(value));
            }
        });
    }

    fn visit_await_expression(&mut self, it: &AwaitExpression<'a>) {
        self.wrap(it.span, it.span.start, Kind::Resume, |finder| {
            finder.wrap(it.argument.span(), it.span.start, Kind::Await, |finder| finder.visit_expression(&it.argument));
        });
    }

    fn visit_chain_expression(&mut self, it: &ChainExpression<'a>) {
        let outer = std::mem::replace(&mut self.in_optional_chain, true);
        walk::walk_chain_expression(self, it);
        self.in_optional_chain = outer;
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        match (&it.callee, it.arguments.first().and_then(Argument::as_expression)) {
            (Expression::StaticMemberExpression(member), _)
                if matches!(member.property.name.as_str(), "then" | "catch" | "finally")
                    && !self.in_optional_chain
                    && !matches!(member.object, Expression::Super(_)) =>
            {
                self.wrap(member.object.span(), member.property.span.start, Kind::Subscribe, |finder| {
                    finder.visit_expression(&member.object);
                });
                self.visit_arguments(&it.arguments);
            }
            (Expression::Identifier(callee), Some(callback)) if callee.name == "queueMicrotask" => {
                self.wrap(callback.span(), it.span.start, Kind::Subscribe, |finder| finder.visit_expression(callback));
            }
            _ => walk::walk_call_expression(self, it),
        }
    }
}
