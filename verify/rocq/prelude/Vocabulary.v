(* The words and signs in which the statements are written. All else is Rocq's standard library. *)

Require Export Reals.
Open Scope R_scope.

(* There is one type of numbers. An integer is a real of which [integer] holds, and a vector is a
   function that is only ever used at the integers from 1 to its size. *)
Notation ℝ := R (only parsing).
Notation vector := (R -> R) (only parsing).
Notation matrix := (R -> R -> R) (only parsing).
Definition integer (x : ℝ) : Prop := exists z : Z, x = IZR z.

Definition ceiling (x : ℝ) : ℝ := - IZR (Int_part (- x)).
Definition natural (x : ℝ) : nat := Z.to_nat (Int_part x).  (* x itself, at 0, 1, 2, ... *)
Definition power (x k : ℝ) : ℝ := x ^ natural k.

(* f a, f (a + 1), ..., f b: added up, their maximum, and that each holds. *)
Fixpoint first_terms (f : vector) (a : ℝ) (k : nat) : ℝ :=
  match k with O => 0 | S j => first_terms f a j + f (a + IZR (Z.of_nat j)) end.
Definition Sum (f : vector) (a b : ℝ) : ℝ := first_terms f a (natural (b - a + 1)).

Fixpoint largest_until (f : vector) (a : ℝ) (k : nat) : ℝ :=
  match k with O => f a | S j => Rmax (largest_until f a j) (f (a + IZR (Z.of_nat k))) end.
Definition Largest (f : vector) (a b : ℝ) : ℝ := largest_until f a (natural (b - a)).

Definition Each (P : ℝ -> Prop) (a b : ℝ) : Prop := forall i, integer i -> a <= i /\ i <= b -> P i.

Notation "a − b" := (a + -1 * b) (at level 50, left associativity, only parsing).
Notation "− b" := (-1 * b) (at level 35, right associativity, only parsing).
Notation "x ** k" := (power x k) (at level 30, right associativity).
Notation "¬ p" := (p -> 1 <= 0) (at level 75, right associativity, only parsing).
Notation "∀ x .. y , p" := (forall x, .. (forall y, p) ..)
  (at level 200, x binder, y binder, right associativity, only parsing).
Notation "∃ x .. y , p" := (¬ forall x, .. (forall y, ¬ p) ..)
  (at level 200, x binder, y binder, right associativity, only parsing).
Notation "'for' i 'from' a 'to' b , p" := (Each (fun i : ℝ => p) a b) (at level 200, i name).
Notation "∑ ( i 'from' a 'to' b ) x" := (Sum (fun i : ℝ => x) a b) (at level 45, i name, x at level 45).
Notation "'largest' ( i 'from' a 'to' b ) x" := (Largest (fun i : ℝ => x) a b)
  (at level 45, i name, x at level 45).
