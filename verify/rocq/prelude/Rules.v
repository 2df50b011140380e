(* The checker's axioms, as lemmas; and the laws of sums on which its normal form rests. *)

From Report.prelude Require Import Vocabulary.
Require Import Lra Lia Classical FunctionalExtensionality.

Lemma floor_of_integer z : Int_part (IZR z) = z.
Proof.
  destruct (base_Int_part (IZR z)) as [below above].
  rewrite <- minus_IZR in above. apply le_IZR in below. apply lt_IZR in above. lia.
Qed.

Lemma natural_of_integer z : natural (IZR z) = Z.to_nat z.
Proof. unfold natural. now rewrite floor_of_integer. Qed.

Notation real k := (IZR (Z.of_nat k)).

Lemma natural_is x k : x = real k -> natural x = k.
Proof. intros ->. rewrite natural_of_integer. lia. Qed.

Lemma real_of_sum j k : real (j + k) = real j + real k.
Proof. now rewrite Nat2Z.inj_add, plus_IZR. Qed.

Lemma real_of_next k : real (S k) = real k + 1.
Proof. rewrite <- plus_IZR. f_equal. lia. Qed.

Lemma real_is_nonnegative k : 0 <= real k.
Proof. apply IZR_le. lia. Qed.

(* Which terms are integers. *)

Lemma integer_number z : integer (IZR z).
Proof. now exists z. Qed.

Lemma integer_sum {a b} : integer a -> integer b -> integer (a + b).
Proof. intros [x ->] [y ->]. rewrite <- plus_IZR. apply integer_number. Qed.

Lemma integer_product {a b} : integer a -> integer b -> integer (a * b).
Proof. intros [x ->] [y ->]. rewrite <- mult_IZR. apply integer_number. Qed.

Lemma integer_power {a} k : integer a -> integer (power a k).
Proof. intros [x ->]. unfold power. rewrite pow_IZR. apply integer_number. Qed.

Lemma integer_ceiling x : integer (ceiling x).
Proof. unfold ceiling. rewrite <- opp_IZR. apply integer_number. Qed.

#[local] Hint Resolve integer_number integer_sum integer_product : core.

Lemma steps_between a b : integer a -> integer b -> a <= b -> exists k, b = a + real k.
Proof.
  intros [x ->] [y ->] H. apply le_IZR in H. exists (Z.to_nat (y - x)).
  rewrite <- plus_IZR. f_equal. lia.
Qed.

Lemma within_range a b k : integer a -> integer b -> (k < natural (b - a + 1))%nat -> a + real k <= b.
Proof.
  intros [x ->] [y ->]. rewrite <- minus_IZR, <- !plus_IZR, natural_of_integer.
  intro. apply IZR_le. lia.
Qed.

(* Equal parts give equal wholes. *)

Lemma under_range (over : vector -> R -> R -> R) f g a b c d :
  (forall i, f i = g i) -> a = c -> b = d -> over f a b = over g c d.
Proof. intros H -> ->. now rewrite (functional_extensionality _ _ H). Qed.

Lemma under_sum f g a b : (forall i, f i = g i) -> Sum f a b = Sum g a b.
Proof. intro H. now apply under_range. Qed.

Lemma next_operand {T} (f g : R -> T) x y : f = g -> x = y -> f x = g y.
Proof. congruence. Qed.

(* Writing out, where a count is a number. *)

Lemma power_written_out x k z : k = IZR z -> power x k = x ^ Z.to_nat z.
Proof. intros ->. unfold power. now rewrite natural_of_integer. Qed.

Lemma sum_written_out f a b z : b − a + 1 = IZR z -> Sum f a b = first_terms f a (Z.to_nat z).
Proof. intro H. unfold Sum. replace (b - a + 1) with (IZR z) by lra. now rewrite natural_of_integer. Qed.

Lemma inverse_is x y : x * y = 1 -> / x = y.
Proof.
  intro H. assert (x <> 0) by (intros ->; lra).
  apply Rmult_eq_reg_l with x; [rewrite H; field|]; assumption.
Qed.

(* Sums are linear, and can be exchanged. *)

Lemma sum_of_zeros a b : Sum (fun _ => 0) a b = 0.
Proof. unfold Sum. induction (natural _); simpl; lra. Qed.

Lemma sum_is_linear {g a b t} c f s :
  Sum f a b = s -> Sum g a b = t -> Sum (fun i => c * f i + g i) a b = c * s + t.
Proof. intros <- <-. unfold Sum. induction (natural _); simpl; [|rewrite IHn]; ring. Qed.

Lemma factor_goes_inside c f a b : c * Sum f a b = Sum (fun i => c * f i) a b.
Proof. unfold Sum. induction (natural _); simpl; [|rewrite <- IHn]; ring. Qed.

Lemma sums_exchange (f : matrix) a b c d :
  Sum (fun i => Sum (fun j => f i j) c d) a b = Sum (fun j => Sum (fun i => f i j) a b) c d.
Proof.
  unfold Sum at 1 4. induction (natural (b - a + 1)); simpl; [now rewrite sum_of_zeros|].
  rewrite IHn. unfold Sum. clear. induction (natural _); simpl; [|rewrite <- IHn0]; ring.
Qed.

(* The axioms, under the checker's names and in its order. *)

Lemma by_double_negation (p : Prop) : ¬ ¬ p -> p.
Proof. intro H. apply NNPP. intro. assert (1 <= 0) by tauto. lra. Qed.

Lemma by_equal_integers (P : R -> Prop) a : integer a -> forall b, integer b -> a = b -> P a -> P b.
Proof. congruence. Qed.

Lemma by_equal_reals (P : R -> Prop) x y : x = y -> P x -> P y.
Proof. congruence. Qed.

Lemma by_induction (P : R -> Prop) a : integer a -> P a ->
  (forall k, integer k -> a <= k -> P k -> P (k + 1)) -> forall k, integer k -> a <= k -> P k.
Proof.
  intros A first next k K L. destruct (steps_between a k A K L) as [j ->]. clear K L.
  induction j; [now rewrite Rplus_0_r|]. rewrite real_of_next, <- Rplus_assoc.
  apply next; auto. pose (real_is_nonnegative j). lra.
Qed.

Lemma by_discrete a : integer a -> forall b, integer b -> a < b -> a + 1 <= b.
Proof. intros [x ->] b [y ->] H. apply lt_IZR in H. rewrite <- plus_IZR. apply IZR_le. lia. Qed.

Lemma by_total_order x y : ¬ x < y -> y <= x.
Proof. lra. Qed.

Definition by_antisymmetry := Rle_antisym.
Definition by_nonnegative_product := Rmult_le_pos.
Definition by_positive_product := Rmult_lt_0_compat.

Lemma by_square x : 0 <= x ** 2.
Proof. rewrite (power_written_out x 2 2 eq_refl). apply pow2_ge_0. Qed.

Lemma by_nonnegative_sum f a : integer a -> forall b, integer b ->
  Each (fun i => 0 <= f i) a b -> 0 <= Sum f a b.
Proof.
  intros A b B H. generalize (fun k => within_range a b k A B). unfold Sum.
  induction (natural _); simpl; intro W; [lra|]. apply Rplus_le_le_0_compat; [auto|].
  apply H; auto. pose (real_is_nonnegative n). split; [lra | auto].
Qed.

Lemma by_split_sum f a : integer a -> forall k, integer k -> forall b, integer b ->
  a <= k + 1 -> k <= b -> Sum f a b = Sum f a k + Sum f (k + 1) b.
Proof.
  intros A k K b B low high.
  destruct (steps_between a (k + 1)) as [i I], (steps_between k b) as [j J]; auto. unfold Sum.
  rewrite (natural_is (b - a + 1) (j + i)), (natural_is (k - a + 1) i), (natural_is (b - _ + 1) j), I
    by (rewrite ?real_of_sum; lra).
  clear. induction j; simpl; [lra|]. rewrite IHj, real_of_sum, Rplus_assoc. do 3 f_equal. lra.
Qed.

Lemma by_shift_sum f a : integer a -> forall b, integer b -> forall k, integer k ->
  Sum f (a + k) (b + k) = Sum (fun i => f (i + k)) a b.
Proof.
  intros _ b _ k _. unfold Sum. replace (b + k - (a + k)) with (b - a) by lra.
  induction (natural _); simpl; [reflexivity|]. rewrite IHn. do 2 f_equal. lra.
Qed.

Lemma by_below_largest f a : integer a -> forall b, integer b -> Each (fun i => f i <= Largest f a b) a b.
Proof.
  intros A b B i I [low high].
  destruct (steps_between a i) as [j J], (steps_between i b) as [k K]; auto. unfold Largest.
  rewrite (natural_is _ (k + j)), J by (rewrite real_of_sum; lra). clear.
  induction k; cbn [Nat.add largest_until]; [|apply (Rle_trans _ _ _ IHk), Rmax_l].
  destruct j; [simpl; rewrite Rplus_0_r; lra | apply Rmax_r].
Qed.

Lemma by_largest_below f a : integer a -> forall b, integer b -> forall x,
  a <= b -> Each (fun i => f i <= x) a b -> Largest f a b <= x.
Proof.
  intros A b B x L. destruct (steps_between a b A B L) as [k ->]. clear B L. unfold Largest.
  rewrite (natural_is _ k) by lra. induction k; intro H; cbn [largest_until].
  - apply H; auto. simpl. lra.
  - pose (real_is_nonnegative k). pose (real_of_next k).
    apply Rmax_lub; [apply IHk; intros i I ?|]; apply H; auto; lra.
Qed.

Lemma by_maximum x y : x <= y -> Rmax x y = y /\ Rmax y x = y.
Proof. split; [now apply Rmax_right | now apply Rmax_left]. Qed.

Lemma by_inverse x : ¬ x = 0 -> x / x = 1.
Proof. intro. field. lra. Qed.

Lemma by_root x : 0 <= x -> 0 <= sqrt x /\ sqrt x ** 2 = x.
Proof. rewrite (power_written_out _ 2 2 eq_refl). split; [apply sqrt_pos | now apply pow2_sqrt]. Qed.

Lemma by_next_power x k : integer k -> 0 <= k -> x ** (k + 1) = x * x ** k.
Proof.
  intros K H. destruct (steps_between 0 k) as [j J]; auto. unfold power.
  now rewrite (natural_is k j), (natural_is (k + 1) (S j)) by (rewrite ?real_of_next; lra).
Qed.

Lemma by_ceiling x : x <= ceiling x /\ ceiling x < x + 1.
Proof. unfold ceiling. pose (base_Int_part (- x)). lra. Qed.

Definition by_exp_of_sum := exp_plus.

Lemma by_exp_tangent x : x + 1 <= exp x.
Proof. pose (exp_ineq1_le x). lra. Qed.

Definition by_exp_of_log := exp_ln.

(* So that, in comparing two terms, Rocq unfolds the steps' own names first. *)
Global Strategy 100 [IZR Sum Largest power ceiling integer Rmax sqrt exp ln Rle].
