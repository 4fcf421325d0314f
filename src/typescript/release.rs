//! What each release of the compiler can tell us, and where its habits differ.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Release {
    pub version: String,
    pub major: u32,
    minor: u32,
}

impl Release {
    pub fn of(version: &str) -> Self {
        let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
        let (major, minor) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
        Self { version: version.to_owned(), major, minor }
    }

    pub fn is_native(&self) -> bool {
        self.major >= 7
    }

    /// The API of 7.0 prints no declarations, describes too little of a type, and does not tell where an import of a
    /// file that is no module leads.
    pub fn has_full_api(&self) -> bool {
        (self.major, self.minor) != (7, 0)
    }

    /// From 7.1, two snapshots of a project have a checker each, and those can work at the same time. On Windows, the
    /// host can only ask one thing at a time.
    pub fn has_lanes(&self) -> bool {
        (self.major, self.minor) >= (7, 1) && !cfg!(windows)
    }

    /// From 7.1, each diagnostic crosses the API with the whole text of its line.
    pub fn quotes_lines(&self) -> bool {
        (self.major, self.minor) >= (7, 1)
    }

    /// Before 7, the members of a union stand in the order in which the checker first met each.
    pub fn keeps_order_of_meeting(&self) -> bool {
        !self.is_native()
    }

    /// Before 5.6, `tsc` finds declaration errors only while it emits.
    pub fn checks_declarations_without_emit(&self) -> bool {
        (self.major, self.minor) >= (5, 6)
    }
}
