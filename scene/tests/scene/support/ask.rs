//! One description of a query, for the library and for the oracle.

use pliant::CandidateKind::{self, EdgeEdge, FaceFace, VertexFace, VertexTet};
use pliant::{BodyId, CandidateOptions, ContactOptions, Error, IntersectionOptions, Scene, Scope};
use pliant_oracle::{self as oracle, Pair};

pub const KINDS: [CandidateKind; 4] = [VertexTet, FaceFace, VertexFace, EdgeEdge];

/// A query with its options.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ask {
    Contacts,
    Intersections { skip: bool },
    Candidates { kind: CandidateKind, swept: bool, margin: f64 },
}

/// A result of any query.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub pair: Pair,
    /// A contact's weights, or the coordinates of the two points where elements meet.
    pub values: Vec<f64>,
}

fn record(a: BodyId, i: u32, b: BodyId, j: u32, values: &[f64]) -> Record {
    Record { pair: (a.index() as u32, i, b.index() as u32, j), values: values.to_vec() }
}

impl Ask {
    pub const INTERSECTIONS: Self = Self::Intersections { skip: false };

    /// Candidates at rest with no margin.
    pub fn still(kind: CandidateKind) -> Self {
        Self::Candidates { kind, swept: false, margin: 0.0 }
    }

    /// Every query once, with the candidates' boxes taken like this.
    pub fn all(swept: bool, margin: f64) -> impl Iterator<Item = Self> {
        let exact = [Self::Contacts, Self::INTERSECTIONS, Self::Intersections { skip: true }];
        exact.into_iter().chain(KINDS.map(|kind| Self::Candidates { kind, swept, margin }))
    }

    pub fn of(self, scene: &mut Scene) -> Result<Vec<Record>, Error> {
        self.within(scene, Scope::All)
    }

    pub fn within(self, scene: &mut Scene, scope: Scope<'_>) -> Result<Vec<Record>, Error> {
        Ok(match self {
            Self::Contacts => {
                let found = scene.contacts_with(ContactOptions::new().scope(scope))?;
                found
                    .iter()
                    .map(|c| record(c.body, c.vertex, c.other_body, c.tet, &c.weights))
                    .collect()
            }
            Self::Intersections { skip } => {
                let options = IntersectionOptions::new().scope(scope).skip_neighbours(skip);
                let found = scene.intersections_with(options.locate(true))?.into_iter();
                let records = found.map(|i| {
                    let ends = i.meeting.expect("every pair is located");
                    record(i.body_a, i.element_a, i.body_b, i.element_b, ends.as_flattened())
                });
                records.collect()
            }
            Self::Candidates { kind, swept, margin } => {
                let options = CandidateOptions::new().scope(scope).swept(swept).margin(margin);
                let found = scene.candidates_with(kind, options)?;
                found
                    .iter()
                    .map(|c| record(c.body_a, c.element_a, c.body_b, c.element_b, &[]))
                    .collect()
            }
        })
    }

    /// The oracle's records, with the values that it knows.
    pub fn expected(self, model: &oracle::Scene) -> Vec<Record> {
        let pairs = match self {
            Self::Contacts => {
                let contacts = oracle::contacts(model).into_iter();
                let record = |(a, i, b, j, w): oracle::Contact| Record {
                    pair: (a, i, b, j),
                    values: w.into(),
                };
                return contacts.map(record).collect();
            }
            Self::Intersections { skip } => oracle::intersections(model, skip),
            Self::Candidates { kind, swept, margin } => {
                let kind = match kind {
                    VertexTet => oracle::CandidateKind::VertexTet,
                    FaceFace => oracle::CandidateKind::FaceFace,
                    VertexFace => oracle::CandidateKind::VertexFace,
                    EdgeEdge => oracle::CandidateKind::EdgeEdge,
                    CandidateKind::VertexEdge => oracle::CandidateKind::VertexEdge,
                    CandidateKind::VertexVertex => oracle::CandidateKind::VertexVertex,
                    other => panic!("the oracle has no {other:?}"),
                };
                oracle::candidates(model, kind, swept, margin)
            }
        };
        pairs.into_iter().map(|pair| Record { pair, values: Vec::new() }).collect()
    }
}
