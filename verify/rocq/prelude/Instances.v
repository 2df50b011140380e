(* What a counterexample needs: arrays from tables, ranges written out, and rational bounds. *)

From Report.prelude Require Import Vocabulary Rules.
Require Import List QArith Qreals Qround Qminmax Lra Lia.
Import ListNotations.
Open Scope R_scope.

(* A rational, in the very form in which it is written in a statement. *)
Definition number (q : Q) : R :=
  match Qden q with 1%positive => IZR (Qnum q) | d => IZR (Qnum q) / IZR (Zpos d) end.

Lemma number_is q : number q = Q2R q.
Proof. destruct q as [z [d|d|]]; unfold number, Q2R; simpl; lra. Qed.

Fixpoint found (table : list (list Z * Q)) (place : list Z) : Q :=
  match table with
  | (other, q) :: rest => if list_eq_dec Z.eq_dec other place then q else found rest place
  | [] => 0
  end.
Definition entry table (place : list R) : R := number (found table (map Int_part place)).

Lemma entry_is table place : entry table (map IZR place) = number (found table place).
Proof. unfold entry. now rewrite map_map, (map_ext _ _ floor_of_integer), map_id. Qed.

Lemma entry_is_integer table place :
  forallb (fun row => Pos.eqb (Qden (snd row)) 1) table = true -> integer (entry table place).
Proof.
  unfold entry. induction table as [|[other [z d]] rest IH]; simpl; [intro; apply integer_number|].
  intro H. apply andb_prop in H as [D H]. destruct d; try easy.
  destruct (list_eq_dec _ _ _); [apply integer_number | auto].
Qed.

Lemma largest_written_out f a b z : b − a = IZR z -> Largest f a b = largest_until f a (Z.to_nat z).
Proof. intro H. unfold Largest. replace (b - a) with (IZR z) by lra. now rewrite natural_of_integer. Qed.

Fixpoint all_from (P : R -> Prop) (z : Z) (k : nat) : Prop :=
  match k with O => True | S j => P (IZR z) /\ all_from P (z + 1) j end.

Lemma each_written_out P a b y z :
  a = IZR y -> b = IZR z -> all_from P y (Z.to_nat (z - y + 1)) -> Each P a b.
Proof.
  intros -> -> H i [x ->] [low high]. apply le_IZR in low, high.
  assert (inside : (x - y < Z.of_nat (Z.to_nat (z - y + 1)))%Z) by lia.
  revert H inside. generalize (Z.to_nat (z - y + 1)). intro k. revert y low.
  induction k; intros y low H inside; [lia|]. destruct H as [here later].
  destruct (Z.eq_dec x y) as [->|]; [exact here | apply (IHk (y + 1)%Z); auto; lia].
Qed.

Lemma each_at P a b y z x :
  Each P a b -> a = IZR y -> b = IZR z -> ((y <=? x) && (x <=? z))%Z = true -> P (IZR x).
Proof. intros H -> -> inside. apply H; [apply integer_number | split; apply IZR_le; lia]. Qed.

(* Bounds. Each lemma's last premise is a comparison of rationals, which Rocq computes. *)

Definition between (a b : Q) (x : R) : Prop := Q2R a <= x <= Q2R b.
Notation "a ≼ b" := (Qle_bool a b) (at level 35).
Notation "a ≺ b" := (negb (Qle_bool b a)) (at level 35).

Lemma at_most a b : a ≼ b = true -> Q2R a <= Q2R b.
Proof. intro. now apply Qle_Rle, Qle_bool_iff. Qed.

Lemma below a b : a ≺ b = true -> Q2R a < Q2R b.
Proof. intro. apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff. now destruct (b ≼ a). Qed.

Lemma whole z : Q2R (inject_Z z) = IZR z.
Proof. unfold Q2R. simpl. lra. Qed.

Ltac in_reals :=
  unfold between in *; intros;
  repeat match goal with
  | H : _ && _ = true |- _ => apply andb_prop in H as [? ?]
  | H : _ || _ = true |- _ => apply orb_prop in H as [?|?]
  | H : _ ≼ _ = true |- _ => apply at_most in H
  | H : _ ≺ _ = true |- _ => apply below in H
  end;
  rewrite ?Q2R_plus, ?Q2R_mult, ?whole, ?(whole 0 : Q2R 0 = 0), ?(whole 1 : Q2R 1 = 1) in *.

Lemma exactly q x : x = number q -> between q q x.
Proof. intros ->. rewrite number_is. in_reals. lra. Qed.

Lemma pinned q x : between q q x -> x = number q.
Proof. rewrite number_is. in_reals. lra. Qed.

Lemma of_equal {a b x y} : x = y -> between a b y -> between a b x.
Proof. congruence. Qed.

Lemma sum_between {a b c d x y} l u : between a b x -> between c d y ->
  l ≼ (a + c) && (b + d) ≼ u = true -> between l u (x + y).
Proof. in_reals. lra. Qed.

Lemma product_between {a b c d x y} l u : between a b x -> between c d y ->
  l ≼ (a * c) && l ≼ (a * d) && l ≼ (b * c) && l ≼ (b * d) &&
  (a * c) ≼ u && (a * d) ≼ u && (b * c) ≼ u && (b * d) ≼ u = true -> between l u (x * y).
Proof.
  assert (scaled : forall l u a b x z, a <= x <= b -> l <= a * z <= u -> l <= b * z <= u -> l <= x * z <= u).
  { intros. destruct (Rle_dec 0 z); nra. }
  in_reals. apply (scaled _ _ (Q2R a) (Q2R b)); auto; rewrite Rmult_comm;
  apply (scaled _ _ (Q2R c) (Q2R d)); lra.
Qed.

Lemma inverse_between {a b x} l u : between a b x ->
  (0 ≺ a || b ≺ 0) && (l * b * b) ≼ b && a ≼ (u * a * a) = true -> between l u (/ x).
Proof.
  assert (reciprocal : forall c, c <> 0 -> / c * c * c = c) by (intros; now field).
  assert (falls : forall c d, 0 < c * d -> c <= d -> / d <= / c).
  { intros c d P L. assert (c <> 0 /\ d <> 0) as [] by (split; intros ->; lra).
    apply Rmult_le_reg_r with (c * d); [exact P|]. now field_simplify. }
  in_reals; pose (reciprocal (Q2R a) ltac:(lra)); pose (reciprocal (Q2R b) ltac:(lra));
  pose (falls (Q2R a) x ltac:(nra) ltac:(lra)); pose (falls x (Q2R b) ltac:(nra) ltac:(lra));
  assert (Q2R l <= / Q2R b) by (apply Rmult_le_reg_r with (Q2R b * Q2R b); nra);
  assert (/ Q2R a <= Q2R u) by (apply Rmult_le_reg_r with (Q2R a * Q2R a); nra); lra.
Qed.

Lemma root_between {a b x} l u : between a b x ->
  0 ≼ a && 0 ≼ u && (l * l) ≼ a && b ≼ (u * u) = true -> between l u (sqrt x).
Proof. in_reals. pose (sqrt_pos x). pose (sqrt_sqrt x ltac:(lra)). split; apply Rnot_lt_le; nra. Qed.

Lemma maximum_between {a b c d x y} l u : between a b x -> between c d y ->
  (l ≼ a || l ≼ c) && b ≼ u && d ≼ u = true -> between l u (Rmax x y).
Proof. unfold Rmax. in_reals; destruct (Rle_dec x y); lra. Qed.

Lemma ceiling_between {a b x} l u : between a b x ->
  l ≼ inject_Z (Qceiling a) && inject_Z (Qceiling b) ≼ u = true -> between l u (ceiling x).
Proof.
  destruct (integer_ceiling x) as [z Z]. pose proof (by_ceiling x) as near. rewrite Z in *.
  pose proof (Qlt_Rlt _ _ (Qceiling_lt a)). pose proof (Qle_Rle _ _ (Qle_ceiling b)). in_reals.
  assert (low : (Qceiling a - 1 < z)%Z) by (apply lt_IZR; lra).
  assert (high : (z < Qceiling b + 1)%Z) by (apply lt_IZR; rewrite plus_IZR; lra).
  assert (IZR (Qceiling a) <= IZR z <= IZR (Qceiling b)) by (split; apply IZR_le; lia). lra.
Qed.

(* exp q is the square of exp (q / 2), and at last exp q >= 1 + q. Each square is rounded down. *)
Fixpoint under_exp (scale : positive) (k : nat) (q : Q) : Q :=
  match k with
  | O => if 0 ≼ (1 + q) then 1 + q else 0
  | S j => let r := under_exp scale j (q * (1 # 2)) in Qfloor (r * r * inject_Z (Zpos scale)) # scale
  end.

Lemma under_exp_is scale k : forall q, 0 <= Q2R (under_exp scale k q) <= exp (Q2R q).
Proof.
  induction k; intro q; cbn [under_exp].
  - pose (exp_pos (Q2R q)). pose (exp_ineq1_le (Q2R q)).
    destruct (0 ≼ (1 + q)) eqn:E; in_reals; lra.
  - specialize (IHk (q * (1 # 2))%Q). set (r := under_exp _ _ _) in *. set (x := (r * r * _)%Q).
    replace (Q2R q) with (Q2R (q * (1 # 2)) + Q2R (q * (1 # 2)))
      by (rewrite Q2R_mult; unfold Q2R at 2 4; simpl; lra).
    assert (X : Q2R x = Q2R r * Q2R r * IZR (Zpos scale)) by (unfold x; now rewrite !Q2R_mult, whole).
    assert (S : 0 < IZR (Zpos scale)) by now apply IZR_lt.
    pose proof (Qle_Rle _ _ (Qfloor_le x)) as F. rewrite whole in F.
    assert (0 <= IZR (Qfloor x)).
    { apply IZR_le, (Qfloor_resp_le 0), Rle_Qle. rewrite (whole 0 : Q2R 0 = 0), X.
      apply Rmult_le_pos; nra. }
    assert (Q2R (Qfloor x # scale) * IZR (Zpos scale) = IZR (Qfloor x)) by (unfold Q2R; simpl; field; lra).
    assert (0 <= Q2R (Qfloor x # scale) <= Q2R r * Q2R r) by nra. rewrite exp_plus. nra.
Qed.

Definition exp_from (bits : nat) := under_exp (Pos.shiftl_nat 1 (3 * bits)) bits.

Lemma exp_increases x y : x <= y -> exp x <= exp y.
Proof. intros [H | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma exp_above bits q l : l ≼ exp_from bits q = true -> Q2R l <= exp (Q2R q).
Proof. in_reals. eapply Rle_trans; [eassumption | apply under_exp_is]. Qed.

Lemma exp_below bits q u : 1 ≼ (u * exp_from bits (- q)) = true -> exp (Q2R q) <= Q2R u.
Proof.
  unfold exp_from. pose proof (under_exp_is (Pos.shiftl_nat 1 (3 * bits)) bits (- q)) as H.
  rewrite Q2R_opp in H. in_reals. pose (exp_pos (Q2R q)).
  assert (exp (Q2R q) * exp (- Q2R q) = 1) by (rewrite <- exp_plus, Rplus_opp_r; apply exp_0).
  assert (0 < Q2R u) by nra. assert (1 <= Q2R u * exp (- Q2R q)) by nra. nra.
Qed.

Lemma exp_between {a b x} bits l u : between a b x ->
  l ≼ exp_from bits a && 1 ≼ (u * exp_from bits (- b)) = true -> between l u (exp x).
Proof.
  intros [A B] [L U]%andb_prop. apply exp_above in L. apply exp_below in U.
  apply exp_increases in A, B. split; lra.
Qed.

Lemma log_between {a b x} bits l u : between a b x ->
  1 ≼ (a * exp_from bits (- l)) && b ≼ exp_from bits u = true -> between l u (ln x).
Proof.
  intros [A B] [L U]%andb_prop. apply exp_below in L. apply exp_above in U.
  pose (exp_pos (Q2R l)). pose (exp_ln x ltac:(lra)).
  split; apply Rnot_lt_le; intro H; apply exp_increasing in H; lra.
Qed.

(* Relations, from the bounds on their two sides. *)

Lemma surely_at_most {a b c d x y} : between a b x -> between c d y -> b ≼ c = true -> x <= y.
Proof. in_reals. lra. Qed.

Lemma surely_below {a b c d x y} : between a b x -> between c d y -> b ≺ c = true -> x < y.
Proof. in_reals. lra. Qed.

Global Strategy 100 [entry between].
