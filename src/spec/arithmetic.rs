//! Sums of options in the YAML, such as `2 * $players + 1`.

use super::Choice;

/// Brackets and signs, one inside another.
const DEPTH: usize = 16;

/// None if the text is no such sum, and an error if it is one that has no value.
pub fn work_out(text: &str, options: &[(&str, Choice)]) -> Option<Result<i64, String>> {
    let mut sum = Sum { rest: text, options, fault: None };
    let value = sum.terms(0).filter(|_| text.contains('$') && sum.rest.trim().is_empty())?;
    Some(sum.fault.map_or(Ok(value), Err))
}

struct Sum<'a> {
    rest: &'a str,
    options: &'a [(&'a str, Choice)],
    fault: Option<String>,
}

impl Sum<'_> {
    fn sign(&mut self, among: &str) -> Option<char> {
        let sign = self.rest.trim_start().chars().next().filter(|&sign| among.contains(sign))?;
        self.rest = &self.rest.trim_start()[1..];
        Some(sign)
    }

    fn checked(&mut self, value: Option<i64>) -> i64 {
        value.filter(|&value| value != super::NONE).unwrap_or_else(|| {
            self.fault.get_or_insert_with(|| "this divides by zero, or gives too large a number".into());
            1
        })
    }

    fn terms(&mut self, depth: usize) -> Option<i64> {
        let mut value = self.factors(depth)?;
        while let Some(sign) = self.sign("+-") {
            let next = self.factors(depth)?;
            value = self.checked(if sign == '+' { value.checked_add(next) } else { value.checked_sub(next) });
        }
        Some(value)
    }

    fn factors(&mut self, depth: usize) -> Option<i64> {
        let mut value = self.single(depth)?;
        while let Some(sign) = self.sign("*/") {
            let next = self.single(depth)?;
            value = self.checked(if sign == '*' { value.checked_mul(next) } else { value.checked_div(next) });
        }
        Some(value)
    }

    fn single(&mut self, depth: usize) -> Option<i64> {
        match self.sign("($-") {
            _ if depth > DEPTH => None,
            Some('(') => self.terms(depth + 1).filter(|_| self.sign(")").is_some()),
            Some('-') => self.single(depth + 1).map(|value| -value),
            Some(_) => self.option(),
            None => {
                let digits = self.rest.trim_start();
                self.rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
                digits[..digits.len() - self.rest.len()].parse().ok()
            }
        }
    }

    /// A name may hold a `-`, so the longest that fits is meant.
    fn option(&mut self) -> Option<i64> {
        let fitting = self.options.iter().filter(|(name, _)| self.rest.starts_with(name));
        let (name, value) = fitting.max_by_key(|(name, _)| name.len())?;
        self.rest = &self.rest[name.len()..];
        let Choice::Number(number) = value else {
            self.fault = Some(format!("`{name}` is {value}, which is no number to calculate with"));
            return Some(1);
        };
        Some(*number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<Result<i64, String>> {
        work_out(
            text,
            &[("size", Choice::Number(9)), ("size-up", Choice::Number(2)), ("mood", Choice::Word("calm".into()))],
        )
    }

    #[test]
    fn sums_are_worked_out_as_at_school() {
        for (text, expected) in
            [("$size + 2", 11), ("1 + 2*$size", 19), ("($size + 1) / 2", 5), ("$size-1", 8), ("-$size-up", -2)]
        {
            assert_eq!(value(text), Some(Ok(expected)), "{text}");
        }
    }

    #[test]
    fn other_text_is_left_alone_and_a_sum_with_no_value_is_refused() {
        for text in ["1 + 2", "$5", "$sizes + 1", "gain $size", "($size", "$size +"] {
            assert_eq!(value(text), None, "{text}");
        }
        assert!(value("3 / ($size - 9)").unwrap().is_err() && value("$mood + 1").unwrap().is_err());
    }
}
