//! Finds the call that failed, so that its error can name the callee as V8's does.
//!
//! The engine keeps no position for a call. It blames the last one that it noted before: that of the last variable
//! read in the arguments, or else of the callee's last name. So `f(g(x))` blames `x` for either call.

use super::scripts::Goal;
use super::syntax;
use oxc_allocator::Allocator;
use oxc_ast::ast::{
    ArrowFunctionExpression, CallExpression, Expression, Function, IdentifierName, IdentifierReference, NewExpression,
    VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

/// Its text, whether it follows `new`, and whether the source declares it as a function.
pub(super) type Callee = (String, bool, bool);

struct Search<'s> {
    source: &'s str,
    blamed: u32,
    /// The last position that the engine has noted by this point of the walk.
    noted: u32,
    last_property_name: u32,
    /// The function that holds the blamed position has been left.
    is_over: bool,
    /// Names that are declared as functions in the scopes around the blamed position.
    functions: Vec<String>,
    found: Vec<(String, bool)>,
}

impl Search<'_> {
    fn consider(&mut self, call: Span, callee: &Expression, is_new: bool) {
        if !self.is_over && call.start <= self.blamed && self.blamed < call.end && self.noted <= self.blamed {
            self.found.push((self.describe(callee), is_new));
        }
    }

    fn is_around(&self, function: Span) -> bool {
        function.start < self.blamed && self.blamed < function.end
    }

    fn describe(&self, expression: &Expression) -> String {
        let dot = |is_optional: bool| if is_optional { "?." } else { "." };
        match expression.without_parentheses() {
            Expression::StaticMemberExpression(it) => {
                format!("{}{}{}", self.describe(&it.object), dot(it.optional), it.property.name)
            }
            Expression::PrivateFieldExpression(it) => {
                format!("{}[#{}]", self.describe(&it.object), it.field.name)
            }
            Expression::ComputedMemberExpression(it) => match &it.expression {
                Expression::StringLiteral(key) => {
                    format!("{}{}{}", self.describe(&it.object), dot(it.optional), key.value)
                }
                key => format!(
                    "{}{}[{}]",
                    self.describe(&it.object),
                    if it.optional { "?." } else { "" },
                    self.describe(key)
                ),
            },
            Expression::CallExpression(it) => format!("{}(...)", self.describe(&it.callee)),
            Expression::SequenceExpression(it) => {
                let items: Vec<String> = it.expressions.iter().map(|item| self.describe(item)).collect();
                format!("({})", items.join(" , "))
            }
            Expression::ArrayExpression(it) => {
                let items = it.elements.iter().filter_map(|item| item.as_expression()).map(|item| self.describe(item));
                format!("[{}]", items.collect::<Vec<_>>().join(","))
            }
            Expression::ObjectExpression(it) => format!("{{{}}}", "(intermediate value)".repeat(it.properties.len())),
            Expression::StringLiteral(it) => format!("\"{}\"", it.value),
            it if it.is_literal() || matches!(it, Expression::Identifier(_) | Expression::ThisExpression(_)) => {
                it.span().source_text(self.source).to_string()
            }
            _ => "(intermediate value)".to_string(),
        }
    }
}

impl<'a> Visit<'a> for Search<'_> {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.noted = self.noted.max(it.span.start);
    }

    fn visit_identifier_name(&mut self, it: &IdentifierName<'a>) {
        // The engine skips a name that begins with another character.
        if it.name.starts_with(|first: char| first.is_ascii()) {
            self.last_property_name = it.span.start;
        }
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        self.visit_expression(&it.callee);
        self.noted = self.noted.max(self.last_property_name);
        for argument in &it.arguments {
            self.visit_argument(argument);
        }
        self.consider(it.span, &it.callee, false);
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        walk::walk_new_expression(self, it);
        self.consider(it.span, &it.callee, true);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if it.init.as_ref().is_some_and(Expression::is_function) {
            self.functions.extend(it.id.get_identifier_name().map(|name| name.to_string()));
        }
        walk::walk_variable_declarator(self, it);
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        self.functions.extend(it.id.as_ref().map(|id| id.name.to_string()));
        if self.is_around(it.span) {
            walk::walk_function(self, it, flags);
            self.is_over = true;
        }
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        if self.is_around(it.span) {
            walk::walk_arrow_function_expression(self, it);
            self.is_over = true;
        }
    }
}

/// The callees that may be at fault, innermost first.
pub(super) fn blamed_at(source: &str, goal: Goal, offset: usize) -> Vec<Callee> {
    let allocator = Allocator::default();
    let Some(parsed) = syntax::parse(&allocator, source, goal) else { return Vec::new() };
    let mut search = Search {
        source,
        blamed: offset as u32,
        noted: 0,
        last_property_name: 0,
        is_over: false,
        functions: Vec::new(),
        found: Vec::new(),
    };
    search.visit_program(&parsed.program);
    search.found.iter().map(|(text, is_new)| (text.clone(), *is_new, search.functions.contains(text))).collect()
}
