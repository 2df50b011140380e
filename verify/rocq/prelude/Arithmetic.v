(* One step of arithmetic: a relation is a weighted sum of others, as polynomials. It is decided by
   computing, and [by_weights] proves that the computation is right. *)

From Report.prelude Require Import Vocabulary.
Require Import List QArith Qreals Lra.
Import ListNotations.
Open Scope R_scope.

Inductive expression :=
  | Whole (z : Z) | Ratio (z : Z) (d : positive) | Atom (k : N)
  | Plus (a b : expression) | Times (a b : expression).
Inductive relation := Equal | AtMost | Below.
Inductive comparison_of := Compare (r : relation) (a b : expression).

Definition monomial := list N.
Definition polynomial := list (monomial * Q).

Fixpoint with_atom (k : N) (m : monomial) : monomial :=
  match m with j :: rest => if N.leb k j then k :: m else j :: with_atom k rest | [] => [k] end.
Fixpoint is_same (m n : monomial) : bool :=
  match m, n with
  | [], [] => true
  | j :: m, k :: n => if N.eqb j k then is_same m n else false
  | _, _ => false
  end.
Fixpoint with_term (m : monomial) (c : Q) (p : polynomial) : polynomial :=
  match p with
  | (n, d) :: rest => if is_same m n then (n, Qred (c + d)) :: rest else (n, d) :: with_term m c rest
  | [] => [(m, c)]
  end.
(* q, plus p times the term c m. *)
Definition with_multiple (m : monomial) (c : Q) (p q : polynomial) : polynomial :=
  fold_right (fun t => with_term (fold_right with_atom (fst t) m) (c * snd t)) q p.
Definition with_product (p q r : polynomial) : polynomial :=
  fold_right (fun t => with_multiple (fst t) (snd t) q) r p.

(* An atom that is [known] to equal a polynomial gives way to it. *)
Fixpoint expanded (known : N -> polynomial) (e : expression) : polynomial :=
  match e with
  | Whole z => [([], z # 1)]
  | Ratio z d => [([], z # d)]
  | Atom k => known k
  | Plus a b => with_multiple [] 1 (expanded known b) (expanded known a)
  | Times a b => with_product (expanded known a) (expanded known b) []
  end.
Definition alone (k : N) : polynomial := [([k], 1%Q)].
Fixpoint looked_up (equations : list (N * expression)) (k : N) : polynomial :=
  match equations with
  | (j, e) :: rest => if N.eqb j k then expanded alone e else looked_up rest k
  | [] => alone k
  end.
Fixpoint constant (p : polynomial) : option Q :=
  match p with
  | [] => Some 0%Q
  | ([], c) :: rest => option_map (Qplus c) (constant rest)
  | (_, c) :: rest => if Qeq_bool c 0 then constant rest else None
  end.
Definition has_sign (r : relation) (p : polynomial) : bool :=
  match constant p, r with
  | Some c, Equal => Qeq_bool c 0
  | Some c, AtMost => Qle_bool 0 c
  | Some c, Below => negb (Qle_bool c 0)
  | None, _ => false
  end.
Definition gap (a b : expression) := Plus b (Times (Whole (-1)) a).

(* Does it follow from the facts that 0 is in the relation r to e? *)
Fixpoint follows known (facts : list (expression * comparison_of)) r (e : expression) : bool :=
  match facts with
  | [] => has_sign r (expanded known e)
  | (w, Compare s a b) :: rest =>
    let left := gap (Times w (gap a b)) e in
    match s, r with
    | Equal, _ => follows known rest r left
    | _, Equal => false
    | AtMost, _ => has_sign Below (expanded known w) && follows known rest r left
    | Below, _ => has_sign Below (expanded known w) && follows known rest AtMost left
    end
  end.

Section Meaning.
Variable atoms : list R.

Definition atom (k : N) : R := nth (N.to_nat k) atoms 0.
Fixpoint value (e : expression) : R :=
  match e with
  | Whole z => IZR z
  | Ratio z d => IZR z / IZR (Zpos d)
  | Atom k => atom k
  | Plus a b => value a + value b
  | Times a b => value a * value b
  end.
Definition related r (a b : R) := match r with Equal => a = b | AtMost => a <= b | Below => a < b end.
Definition holds c := match c with Compare r a b => related r (value a) (value b) end.
Fixpoint given (facts : list (expression * comparison_of)) (goal : Prop) : Prop :=
  match facts with [] => goal | (_, c) :: rest => holds c -> given rest goal end.
Fixpoint knowing (equations : list (N * expression)) (goal : Prop) : Prop :=
  match equations with [] => goal | (k, e) :: rest => atom k = value e -> knowing rest goal end.

Definition product (m : monomial) := fold_right (fun k x => atom k * x) 1 m.
Definition total (p : polynomial) := fold_right (fun t x => Q2R (snd t) * product (fst t) + x) 0 p.
Definition agrees (known : N -> polynomial) := forall k, total (known k) = atom k.

Lemma with_atom_value k m : product (with_atom k m) = atom k * product m.
Proof. induction m; simpl; [|destruct (N.leb k a); simpl; [|rewrite IHm]]; ring. Qed.

Lemma is_same_equal m : forall n, is_same m n = true -> m = n.
Proof.
  induction m; destruct n; simpl; try easy.
  destruct (N.eqb_spec a n); [intro; f_equal; auto | easy].
Qed.

Lemma with_term_value m c p : total (with_term m c p) = Q2R c * product m + total p.
Proof.
  induction p as [|[n d] rest IH]; cbn [with_term]; [reflexivity|].
  destruct (is_same m n) eqn:E; unfold total in *; cbn [fold_right fst snd].
  - rewrite (is_same_equal _ _ E), (Qeq_eqR _ _ (Qred_correct _)), Q2R_plus. ring.
  - rewrite IH. ring.
Qed.

Lemma with_multiple_value m c p q :
  total (with_multiple m c p q) = Q2R c * product m * total p + total q.
Proof.
  assert (joined : forall n, product (fold_right with_atom n m) = product m * product n).
  { intro n. induction m; simpl; [|rewrite with_atom_value, IHm]; ring. }
  induction p; simpl; [|rewrite with_term_value, IHp, joined, Q2R_mult]; ring.
Qed.

Lemma with_product_value p q r : total (with_product p q r) = total p * total q + total r.
Proof. induction p; simpl; [|rewrite with_multiple_value, IHp]; ring. Qed.

Lemma expanded_value known e : agrees known -> total (expanded known e) = value e.
Proof.
  intro A. induction e; cbn [expanded value]; [| | apply A | |];
  rewrite ?with_multiple_value, ?with_product_value, ?IHe1, ?IHe2; simpl; unfold Q2R; simpl; lra.
Qed.

Lemma alone_agrees : agrees alone.
Proof. intro k. simpl. unfold Q2R; simpl. lra. Qed.

Lemma constant_value p : forall c, constant p = Some c -> total p = Q2R c.
Proof.
  assert (Z : Q2R 0 = 0) by (unfold Q2R; simpl; lra).
  induction p as [|[[|k m] d] rest IH]; simpl; intros c H.
  - injection H as <-. auto.
  - destruct (constant rest); [injection H as <-|easy]. rewrite Q2R_plus, (IH _ eq_refl). ring.
  - destruct (Qeq_bool d 0) eqn:E; [|easy].
    rewrite (Qeq_eqR _ _ (Qeq_bool_eq _ _ E)), Z, (IH _ H). ring.
Qed.

Lemma has_sign_value r p : has_sign r p = true -> related r 0 (total p).
Proof.
  assert (Z : 0 = Q2R 0) by (unfold Q2R; simpl; lra).
  unfold has_sign. destruct (constant p) as [c|] eqn:E; [|easy].
  rewrite (constant_value _ _ E), Z. destruct r; simpl; intro H.
  - symmetry. now apply Qeq_eqR, Qeq_bool_eq.
  - now apply Qle_Rle, Qle_bool_iff.
  - apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff. now destruct (Qle_bool c 0).
Qed.

Lemma given_weaker facts (P Q : Prop) : (P -> Q) -> given facts P -> given facts Q.
Proof. induction facts as [|[w c] rest]; simpl; auto. Qed.

Lemma follows_holds known facts : agrees known ->
  forall r e, follows known facts r e = true -> given facts (related r 0 (value e)).
Proof.
  intro A. induction facts as [|[w [s a b]] rest IH]; intros r e H.
  - simpl. rewrite <- (expanded_value known e A). now apply has_sign_value.
  - intro fact. cbn [follows] in H. destruct s.
    + apply IH in H. revert H. apply given_weaker. simpl in *. rewrite fact. destruct r; simpl; nra.
    + destruct r; try easy; apply andb_prop in H as [W H]; apply has_sign_value in W;
      rewrite expanded_value in W by exact A; apply IH in H; revert H; apply given_weaker;
      simpl in *; nra.
    + destruct r; try easy; apply andb_prop in H as [W H]; apply has_sign_value in W;
      rewrite expanded_value in W by exact A; apply IH in H; revert H; apply given_weaker;
      simpl in *; nra.
Qed.

Lemma knowing_agrees equations : forall P : Prop, (agrees (looked_up equations) -> P) -> knowing equations P.
Proof.
  induction equations as [|[j e] rest IH]; intros P H; [apply H, alone_agrees|].
  intro E. apply IH. intro A. apply H. intro k. cbn [looked_up].
  destruct (N.eqb_spec j k) as [<-|]; [rewrite E; apply expanded_value, alone_agrees | apply A].
Qed.

Theorem by_weights equations facts r a b :
  follows (looked_up equations) facts r (gap a b) = true ->
  knowing equations (given facts (holds (Compare r a b))).
Proof.
  intro H. apply knowing_agrees. intro A. generalize (follows_holds _ _ A _ _ H).
  apply given_weaker. destruct r; simpl; lra.
Qed.
End Meaning.

Notation computed := ltac:(vm_cast_no_check (@eq_refl bool true)) (only parsing).
