#lang racket/base
;; One tick, as two reductions: the serial one, and the one in which tasks interleave freely.
(require racket/list
         racket/match
         redex/reduction-semantics
         "faults.rkt"
         "language.rkt"
         "members.rkt"
         "plan.rkt"
         "signature.rkt"
         "store.rkt"
         "tape.rkt")
(provide serial interleaved block-rows begin-tick copies-for-lookups?)

;; It is 256 in the library. A check makes it small, so that a few rows fill several blocks.
(define block-rows (make-parameter 256))

(define (begin-tick program world reading)
  (list (car program) world '() '() (plan (cdr program) reading)))

(define-metafunction Weft
  [(view-of op (n any_store _ any_input any_last) any_tape n_total)
   (op n n_total any_store ,(events-so-far (term op) (term any_input) (term any_tape)) any_last)])

(define-metafunction Weft
  [(memory-of (_ _ (_ ... (s any ...) _ ...) _ _) s) (any ...)])

;; Calls a member that sees no row. Gives the world, the tape, and the member's last frame.
(define-metafunction Weft
  [(call op (name w (n any_store (any_1 ... (s n_old _ boolean) any_2 ...) any_3 ...)) any_tape
         s any_key n_total any_code ...)
   ((n any_store (any_1 ... (s n_new #f boolean) any_2 ...) any_3 ...)
    ,(record (term any_tape) (term any_key) (term (any_output ...)))
    (n_new any_row))
   (where (n_new any_row any_output ...)
          (perform (view-of op w any_tape n_total) (n_old (0)) any_code ...))])

(define (due? op world tape turns system)
  (match-define (list state _ on?) (term (memory-of ,world ,(name-of system))))
  (define (has-run? s) (or (assq s turns) (broken? 'needs-skip)))
  (and on?
       (zero? (modulo (car world) (car (part-of system 'every))))
       (andmap has-run? (uses (part-of system 'order) 'needs))
       (true? (term (value (view-of ,op ,world ,tape 0) (,state (0))
                           ,(car (part-of system 'enabled)))))))

;; One task for each block of each table. It takes that block through each pass of the sweep.
(define (tasks-of store turns sweep)
  (define (runs-on? placed table)
    (define system (second placed))
    (and (member (list (name-of system) #t) turns)
         (matches? (car table) (required system) (excluded system))))
  (define blocks
    (for*/list ([table (cdr store)]
                [from (in-range 0 (length (cdr table)) (block-rows))])
      (define rest (drop (cdr table) from))
      (cons (car table) (take rest (min (block-rows) (length rest))))))
  (filter pair?
          (for/list ([block blocks] [number (in-naturals)])
            (for*/list ([placed sweep] #:when (runs-on? placed block) [row (cdr block)])
              (list placed (car row) number (index-of (rows-of store) row))))))

;; A pass that looks up a type which it writes keeps a copy of it as it was.
(define (copies-for-lookups? system)
  (and (ormap (λ (k) (memq k (written system))) (uses (part-of system 'each) 'look))
       (not (broken? 'lookups-see-the-start))))

;; Calls `each` for one row. Gives the world and the tape.
(define-metafunction Weft
  [(visit-row op (name w (n any_store any ...)) any_tape any_found
              ((n_place (name sys (system s _ ... (each _ any_result any_code ...) _)))
               id n_block n_row))
   ((n ,(early (term (overwrite any_store any_row)) (term (any_output ...))) any ...)
    ,(record (term any_tape) (term (n_place 2 n_row))
             (term (any_output ... (yield n_block (value any_view (n_state any_row) any_result))))))
   (where any_seen ,(if (copies-for-lookups? (term sys)) (term any_found) (term any_store)))
   (where any_view (view-of op (n any_seen any ...) any_tape 0))
   (where (n_state _ _) (memory-of w s))
   (where (_ any_row any_output ...)
          (perform any_view (n_state ,(row-of (term any_store) (term id))) any_code ...))])

(define (early store outputs)
  (for/fold ([store store])
            ([id (uses outputs 'destroy)] #:when (and (broken? 'commands-wait) (row-of store id)))
    (term (extract ,store ,id))))

;; The store after a command, or #f if no rule covers it.
(define-metafunction Weft
  [(obey (id any ...) (spawn k n)) (insert (,(add1 (term id)) any ...) (id (k n)))]
  [(obey any_store (destroy id)) (extract any_store id)
   (where row ,(row-of (term any_store) (term id)))]
  [(obey any_store (add id k n)) (replace any_store (put-cell row k n))
   (where row ,(row-of (term any_store) (term id)))
   (side-condition (not (and (broken? 'add-replaces) (term (cell-of row k)))))]
  [(obey any_store (remove id k)) (replace any_store (drop-cell row k))
   (where row ,(row-of (term any_store) (term id)))
   (side-condition (or (not (broken? 'remove-skips-absent)) (term (cell-of row k))))]
  [(obey any_store (add id k n)) (insert any_store (id (k n)))
   (side-condition (broken? 'commands-skip-the-dead))]
  [(obey any_store (_ id _ ...)) any_store
   (where #f ,(row-of (term any_store) (term id)))]
  [(obey _ _) #f])

;; Each living entity that has the component gets all its effects at once.
(define (apply-effects op store tape k)
  (for*/fold ([store store])
             ([row (rows-of store)]
              [old (in-value (term (cell-of ,row ,k)))]
              #:when old)
    (term (overwrite ,store (put-cell ,row ,k (fold ,op ,old ,@(effects-on tape k (car row))))))))

;; All but the visits. In these rules w is the world, t the tape and r the rest of the work.
(define lifecycle
  (reduction-relation
   Weft
   (--> (op any_w any_t turns ((open (n any_system)) any_r ...))
        (op any_w any_t turns (any_r ...))
        (side-condition (not (apply due? (term (op any_w any_t turns any_system)))))
        skip)
   (--> (op any_w any_t turns ((open (name p (n any_system))) any_r ...))
        (op any_w any_t turns ((call-init p) (commit n) (call-start p) (commit n) any_r ...))
        (side-condition (apply due? (term (op any_w any_t turns any_system))))
        open)

   (--> (op any_w any_t turns ((call-init (n (system s _ ... (init any_code ...) _ _ _))) any_r ...))
        (op any_w2 any_t2 turns (any_r ...))
        (where (_ #t _) (memory-of any_w s))
        (where (any_w2 any_t2 _) (call op any_w any_t s (n 0 0) 0 any_code ...))
        init)
   (--> (op any_w any_t turns ((call-init (n (system s _ ...))) any_r ...))
        (op any_w any_t turns (any_r ...))
        (where (_ #f _) (memory-of any_w s))
        no-init)
   (--> (op any_w any_t (any_turn ...)
            ((call-start (n (system s _ ... (start e any_code ...) _ _))) any_r ...))
        (op any_w2 any_t2 (any_turn ... (s ,(true? (term n_result)))) (any_r ...))
        (where (any_w2 any_t2 any_frame) (call op any_w any_t s (n 1 0) 0 any_code ...))
        (where n_result (value (view-of op any_w any_t 0) any_frame e))
        start)

   (--> (op (name w (_ any_store _ ...)) any_t turns ((sweeps any_sweep ...) any_r ...))
        (op w any_t turns ((tasks any_store any_task ...) any_r ...))
        (where (any_task ...) ,(append-map (λ (sweep) (tasks-of (term any_store) (term turns) sweep))
                                           (term (any_sweep ...))))
        fork)
   (--> (op any_w any_t turns ((tasks _ () ...) any_r ...))
        (op any_w any_t turns (any_r ...))
        join)

   (--> (op any_w any_t turns ((close (name p (n (system s _ ...)))) any_r ...))
        (op any_w any_t turns ((commit n) (call-finish p) (commit n) any_r ...))
        (where (_ ... (s _) _ ...) turns)
        close)
   (--> (op any_w any_t turns ((close (n (system s _ ...))) any_r ...))
        (op any_w any_t turns (any_r ...))
        (where #f ,(assq (term s) (term turns)))
        close-skipped)
   (--> (op any_w any_t turns ((call-finish (n (system s _ ... (finish any_code ...)))) any_r ...))
        (op any_w2 any_t2 turns (any_r ...))
        (where n_total ,(total-of (term op) (term any_t) (term n)))
        (where (any_w2 any_t2 _) (call op any_w any_t s (n 3 0) n_total any_code ...))
        finish)

   (--> (op any_w any_t turns ((commit n) any_r ...))
        (op any_w any_t2 turns (command ... any_r ...))
        (where ((command ...) any_t2) ,(take-commands (term any_t) (term n)))
        commit)
   (--> (op (n any_store any ...) any_t turns (command any_r ...))
        (op (n store any ...) any_t turns (any_r ...))
        (where store (obey any_store command))
        command)
   (--> (op (n any_store any ...) any_t turns ((effects k) any_r ...))
        (op (n ,(apply apply-effects (term (op any_store any_t k))) any ...) any_t turns (any_r ...))
        effects)

   (--> (op (n any_store any_memories any_input _) any_t turns (end))
        (op (,(add1 (term n)) any_store any_memories () any_events) () turns ())
        (where any_events ,(apply events-so-far (term (op any_input any_t))))
        end)))

;; The first task that has a visit left makes it.
(define serial
  (extend-reduction-relation
   lifecycle Weft
   (--> (op any_w any_t turns
            ((tasks any_found () ... (any_visit any_later ...) any_task ...) any_r ...))
        (op any_w2 any_t2 turns ((tasks any_found (any_later ...) any_task ...) any_r ...))
        (where (any_w2 any_t2) (visit-row op any_w any_t any_found any_visit))
        visit)))

;; Any task does.
(define interleaved
  (extend-reduction-relation
   lifecycle Weft
   (--> (op any_w any_t turns
            ((tasks any_found any_1 ... (any_visit any_later ...) any_2 ...) any_r ...))
        (op any_w2 any_t2 turns ((tasks any_found any_1 ... (any_later ...) any_2 ...) any_r ...))
        (where (any_w2 any_t2) (visit-row op any_w any_t any_found any_visit))
        visit)))
