//! The engine puts a script's variables straight into its global object, past any interception.
//! So glue must know of them beforehand.

use oxc_allocator::Allocator;
use oxc_ast::ast::{Class, Expression, Statement, VariableDeclaration};
use oxc_ast_visit::{Visit, walk};
use tabscope_runtime::source::scripts::Goal;
use tabscope_runtime::source::syntax;

struct Names(Vec<String>);

impl<'a> Visit<'a> for Names {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        match it {
            Statement::FunctionDeclaration(function) => self.0.extend(function.id.iter().map(|id| id.name.to_string())),
            _ => walk::walk_statement(self, it),
        }
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        if it.kind.is_var() {
            let bindings = it.declarations.iter().flat_map(|declarator| declarator.id.get_binding_identifiers());
            self.0.extend(bindings.map(|binding| binding.name.to_string()));
        }
    }

    fn visit_class(&mut self, _: &Class<'a>) {}

    fn visit_expression(&mut self, _: &Expression<'a>) {}
}

/// The names that `var` declares at a script's top level, and those of functions in its blocks.
pub fn hoisted_names(source: &str) -> Vec<String> {
    let (allocator, mut names) = (Allocator::default(), Names(Vec::new()));
    if let Some(parsed) = syntax::parse(&allocator, source, Goal::Script) {
        let statements = parsed.program.body.iter().filter(|it| !matches!(it, Statement::FunctionDeclaration(_)));
        statements.for_each(|statement| names.visit_statement(statement));
    }
    names.0
}
