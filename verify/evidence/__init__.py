"""Claims, and the evidence for and against them: proofs, instances, numbers and audits."""
