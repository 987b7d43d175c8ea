#lang racket/base
;; The guarantees, each as a predicate on a trial.
(require racket/format
         racket/list
         racket/match
         racket/set
         redex/reduction-semantics
         "faults.rkt"
         "history.rkt"
         "signature.rkt"
         "store.rkt"
         "tick.rkt"
         "trials.rkt")
(provide interleavings-agree? fusion-agrees? order-is-kept? only-the-living? no-races?
         changes-never-stick? adding-keeps-matches? row-order-is-immaterial? restore-repeats?)

;; Its world after one tick and two deeds, so that there are states, input and last events.
(define (world-of a-trial)
  (match-define (trial program setup deeds) a-trial)
  (define past `(,@setup run ,@(take deeds (min 2 (length deeds)))))
  (with-fault #f (λ () (last (play program past)))))

(define (machine-of a-trial reading [world (world-of a-trial)])
  (begin-tick (trial-program a-trial) world reading))

(define world-in second)
(define (store-in machine) (second (world-in machine)))
(define work-in fifth)

;; Whether it holds of every machine that some interleaving reaches, and of each step between them.
(define (always? machine holds? #:step [may-step? (λ (_here _next) #t)])
  (define seen (mutable-set))
  (let search ([here machine])
    (define key (~s here))
    (or (set-member? seen key)
        (and (set-add! seen key)
             (holds? here)
             (match (apply-reduction-relation interleaved here)
               ['() (null? (work-in here))]
               [all (andmap (λ (next) (and (may-step? here next) (search next))) all)])))))

(define (ends-serially? a-trial reading)
  (define world (world-of a-trial))
  (define expected (last (serial-steps (machine-of a-trial 'serial world))))
  (always? (machine-of a-trial reading world)
           (λ (here) (or (pair? (work-in here)) (equal? here expected)))))

(define (interleavings-agree? a-trial) (ends-serially? a-trial 'parallel))
(define (fusion-agrees? a-trial) (ends-serially? a-trial 'fused))

;; As a system starts, no predecessor has work left, and all that it needs have run.
(define (order-is-kept? a-trial)
  (define (precedes? a b)
    (or (member (part-of b 'order) `(((after ,(name-of a))) ((needs ,(name-of a)))))
        (equal? (part-of a 'order) `((before ,(name-of b))))
        (ormap (λ (ev) (memq ev (uses b 'in))) (uses a 'emit))))
  (for/and ([machine (serial-steps (machine-of a-trial 'serial))])
    (match machine
      [(list _ _ _ turns (list* `(call-start (,_ ,system)) later))
       (and (andmap (λ (s) (assq s turns)) (uses (part-of system 'order) 'needs))
            (not (ormap (λ (placed) (precedes? (second placed) system)) (uses later 'close))))]
      [_ #t])))

;; The visits that could each be the next step.
(define (next-visits machine)
  (match (work-in machine)
    [(cons `(tasks ,_ . ,tasks) _) (map car (filter pair? tasks))]
    [_ '()]))

(define (only-the-living? a-trial)
  (define (visits-the-living? machine)
    (andmap (λ (visit) (row-of (store-in machine) (second visit))) (next-visits machine)))
  (define (revives? before after)
    (for/or ([row (rows-of after)])
      (and (< (car row) (car before)) (not (row-of before (car row))))))
  ;; Most of the destroying is done in the first tick.
  (define first-world (last (play (trial-program a-trial) (trial-setup a-trial))))
  (for/and ([world (list first-world (world-of a-trial))])
    (always? (machine-of a-trial 'fused world) visits-the-living?
             #:step (λ (here next) (not (revives? (store-in here) (store-in next)))))))

(define (cells-written visit)
  (map (λ (k) (list k (second visit))) (written (second (first visit)))))

(define (cells-touched visit)
  (define system (second (first visit)))
  (define (looked-up form)
    (match form
      [`(look ,k ,id) #:when (not (and (copies-for-lookups? system) (memq k (written system))))
                      (list (list k id))]
      [(? list?) (append-map looked-up form)]
      [_ '()]))
  (append (cells-written visit)
          (map (λ (k) (list k (second visit))) (read-in-row system))
          (looked-up (part-of system 'each))))

(define (no-races? a-trial)
  (define (apart? machine)
    (for*/and ([a (next-visits machine)] [b (next-visits machine)] #:unless (eq? a b))
      (not (ormap (λ (cell) (member cell (cells-touched b))) (cells-written a)))))
  (always? (machine-of a-trial 'fused) apart?))

;; For every entity, living, dead or never made, and every component.
(define (every-change a-trial holds?)
  (define world (world-of a-trial))
  (for*/and ([id (in-range (add1 (car (second world))))] [k '(A B C)])
    (define (after command)
      (last (serial-steps (list 'sum world '() '() (list command)))))
    (holds? (second world) id k after)))

(define (changes-never-stick? a-trial)
  (every-change a-trial
                (λ (_ id k after)
                  (andmap (λ (command) (null? (work-in (after command))))
                          `((add ,id ,k 1) (remove ,id ,k))))))

(define (adding-keeps-matches? a-trial)
  (define positive (filter (λ (system) (null? (excluded system))) (cdr (trial-program a-trial))))
  (define (matched? store id system)
    (define row (row-of store id))
    (and row (matches? (map car (cdr row)) (required system) (excluded system))))
  (every-change a-trial
                (λ (store id k after)
                  (define larger (store-in (after `(add ,id ,k 1))))
                  (for/and ([system positive] #:when (matched? store id system))
                    (matched? larger id system)))))

;; Spawns number their entities in row order, and of two rows' commands to one entity the later
;; wins. So this makes a pass's commands aim at its own row, and drops its spawns.
(define (with-own-commands form)
  (match form
    [`(spawn ,_ ,e) `(when ,e (remove self A))]
    [`(,(and head (or 'destroy 'add 'remove)) ,_ . ,rest) `(,head self ,@rest)]
    [(? list?) (map with-own-commands form)]
    [_ form]))

(define (row-order-is-immaterial? a-trial)
  (define op (if (broken? 'operation-commutes) 'mix 'sum))
  (define program
    (cons op (for/list ([system (cdr (trial-program a-trial))])
               (list-update system 7 with-own-commands))))
  (define (outcome world)
    (match-define (list (list _ store memories _ events)) (play program '(run) world))
    (list (sort (rows-of store) < #:key car) memories (sort events string<? #:key ~s)))
  (define (shuffled store)
    (define (of-rows table) (cons (car table) (shuffle (cdr table))))
    (cons (car store) (shuffle (map of-rows (cdr store)))))
  (define world (world-of a-trial))
  (equal? (outcome world) (outcome (list-update world 1 shuffled))))

(define (restore-repeats? a-trial)
  (match-define (trial program _ deeds) a-trial)
  (define future `(run ,@deeds run))
  (define-values (first-time rest)
    (split-at (play program `(snapshot ,@future restore ,@future) (world-of a-trial))
              (add1 (length future))))
  (equal? (cdr first-time) (cdr rest)))
