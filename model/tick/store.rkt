#lang racket/base
;; Entities in tables, and the order of their rows.
(require racket/list
         redex/reduction-semantics
         "faults.rkt"
         "language.rkt")
(provide row-of cell-of put-cell drop-cell overwrite insert extract replace rows-of matches?)

(define (rows-of store)
  (append-map cdr (cdr store)))

;; #f for an entity that is dead.
(define (row-of store id)
  (assv id (rows-of store)))

;; #f if it is absent.
(define-metafunction Weft
  [(cell-of (id _ ... (k n) _ ...) k) n]
  [(cell-of _ _) #f])

(define-metafunction Weft
  [(drop-cell (id cell_1 ... (k _) cell_2 ...) k) (id cell_1 ... cell_2 ...)]
  [(drop-cell row k) row])

(define-metafunction Weft
  [(put-cell row k n)
   (id ,@(sort (term ((k n) cell ...)) symbol<? #:key car))
   (where (id cell ...) (drop-cell row k))])

;; A row with the components that it had stays in its place.
(define-metafunction Weft
  [(overwrite (any_1 ... (any_2 ... (id (k _) ...) any_3 ...) any_4 ...) (id (k n) ...))
   (any_1 ... (any_2 ... (id (k n) ...) any_3 ...) any_4 ...)]
  [(overwrite _ _) #f])

;; A new row goes last in its table, and a new table goes last.
(define-metafunction Weft
  [(insert (id_next any_1 ... ((k ...) any_2 ...) any_3 ...) (id (k n) ...))
   (id_next any_1 ... ((k ...) any_2 ... (id (k n) ...)) any_3 ...)]
  [(insert (any ...) (id (k n) ...))
   (any ... ((k ...) (id (k n) ...)))])

;; The last row of the table fills the gap.
(define-metafunction Weft
  [(extract (any_1 ... (any_2 ... (id _ ...) any_3 ... any_last) any_4 ...) id)
   (any_1 ... (any_2 ... any_last any_3 ...) any_4 ...)]
  [(extract (any_1 ... (any_2 ... (id _ ...)) any_4 ...) id)
   (any_1 ... (any_2 ...) any_4 ...)])

(define-metafunction Weft
  [(replace any_store any_row) any_same
   (where (name any_same (_ ...)) (overwrite any_store any_row))]
  [(replace any_store (id any ...)) (insert (extract any_store id) (id any ...))])

;; Whether a table with these components has all that are required, and none that is excluded.
(define (matches? components required excluded)
  (define (present? k) (memq k components))
  (and (andmap present? required)
       (not (ormap present? excluded))
       (or (not (broken? 'match-supersets)) (= (length components) (length required)))))
